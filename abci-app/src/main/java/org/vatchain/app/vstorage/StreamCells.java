package org.vatchain.app.vstorage;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.store.State;

/** What vats publish in one block. Each path's values make one cell, which replaces its last. */
public final class StreamCells {
  private static final int CELL_BYTES_MAX = 1 << 20;

  private static final class Cell {
    final List<String> values = new ArrayList<>();
    long bytes;
  }

  /** By the path as it is written. */
  private final NavigableMap<String, Cell> cells = new TreeMap<>();

  public void append(StoragePath path, String value) {
    String quoted = Json.string(value);
    Cell cell = cells.getOrDefault(path.toString(), new Cell());
    long bytes = cell.bytes + Bytes.of(quoted).size() + 1;
    if (bytes > CELL_BYTES_MAX) {
      throw new BadInput("one path takes at most " + CELL_BYTES_MAX + " bytes in a block");
    }
    cell.bytes = bytes;
    cell.values.add(quoted);
    cells.put(path.toString(), cell);
  }

  /** Forgets what was appended at a path and below it. */
  public void dropBelow(StoragePath path) {
    cells.remove(path.toString());
    // A slash is the character after the dot.
    cells.subMap(path + ".", path + "/").clear();
  }

  public void write(State state, long height) {
    cells.forEach(
        (path, cell) ->
            Vstorage.set(
                state,
                StoragePath.parse(path),
                "{\"blockHeight\":\""
                    + height
                    + "\",\"values\":["
                    + String.join(",", cell.values)
                    + "]}"));
  }
}
