package org.vatchain.app.vstorage;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.store.State;

/**
 * What a vat publishes in one block. The values that it appends at a path make one stream cell,
 * which replaces what was there.
 */
public final class StorageWriter {
  private static final int DATA_BYTES_MAX = 1 << 20;

  /** Agoric's mark for both ends of a key, by which CONTAINS can match a prefix. */
  private static final String ANCHOR = "\1";

  private static final class Cell {
    final List<String> values = new ArrayList<>();
    long bytes;
  }

  private final State state;
  private final RemovalBudget removals;

  /** By the path as it is written. */
  private final NavigableMap<String, Cell> cells = new TreeMap<>();

  /** What each path that was written had before this block. The data could fill the heap. */
  private final Map<String, Hash> former = new TreeMap<>();

  public StorageWriter(State state, RemovalBudget removals) {
    this.state = state;
    this.removals = removals;
  }

  public void append(StoragePath path, String value) {
    String quoted = Json.string(value);
    Cell cell = cells.getOrDefault(path.toString(), new Cell());
    cell.bytes = checkSize(cell.bytes + Bytes.of(quoted).size() + 1);
    cell.values.add(quoted);
    cells.put(path.toString(), cell);
  }

  /** Gives a path bare data. Empty data deletes it, and leaves the nodes below it. */
  public void set(StoragePath path, String data) {
    checkSize(Bytes.of(data).size());
    cells.remove(path.toString());
    write(path, data);
  }

  /** As {@link Vstorage#remove}. */
  public boolean remove(StoragePath path) {
    cells.remove(path.toString());
    // A slash is the character after the dot.
    cells.subMap(path + ".", path + "/").clear();
    return Vstorage.remove(
        state,
        path,
        removals.allowance(),
        node -> {
          removals.spend();
          remember(node);
        });
  }

  /** Writes the cells, and emits Agoric's event for each path whose data the block has changed. */
  public void finish(long height, Events events) {
    cells.forEach(
        (path, cell) ->
            write(
                StoragePath.parse(path),
                "{\"blockHeight\":\""
                    + height
                    + "\",\"values\":["
                    + String.join(",", cell.values)
                    + "]}"));
    former.forEach((path, hash) -> announce(StoragePath.parse(path), hash, events));
  }

  private void announce(StoragePath path, Hash formerHash, Events events) {
    String data = Vstorage.data(state, path);
    if (!hashOf(data).equals(formerHash)) {
      String key = path.key().text();
      events.emit(
          "state_change",
          "store",
          Vstorage.STORE.name(),
          "key",
          key,
          "anckey",
          ANCHOR + key + ANCHOR,
          "value",
          new Events.Unindexed(data));
    }
  }

  private void write(StoragePath path, String data) {
    remember(path);
    Vstorage.set(state, path, data);
  }

  private void remember(StoragePath path) {
    former.computeIfAbsent(path.toString(), unused -> hashOf(Vstorage.data(state, path)));
  }

  private static Hash hashOf(String data) {
    return Hash.of(Bytes.of(data).array());
  }

  @CanIgnoreReturnValue
  private static long checkSize(long bytes) {
    if (bytes > DATA_BYTES_MAX) {
      throw new BadInput("one path takes at most " + DATA_BYTES_MAX + " bytes in a block");
    }
    return bytes;
  }
}
