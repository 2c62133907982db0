package org.vatchain.cosmos.store;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.primitives.Longs;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;

/** The host's durable state. One thread stages and commits; any may open a view. */
public final class MerkleStore implements AutoCloseable {
  static final String FILE = "state.sqlite";

  /** Lowering the retention then drops old heights over many blocks, and delays none. */
  private static final int PRUNED_PER_COMMIT_MAX = 10;

  /** Changes with their hashes worked out, ready to be the next height. */
  public static final class Staged {
    private final Overlay rows;
    private final Hash appHash;

    private Staged(Overlay rows, Hash appHash) {
      this.rows = rows;
      this.appHash = appHash;
    }

    public Hash appHash() {
      return appHash;
    }
  }

  private final Disk disk;
  private final Path file;
  private final Stores stores;
  private final Consumer<Damage> onDamage;
  private final Rows writer;

  /** Connections that no view is using. Its monitor also guards {@link #closed}. */
  private final Deque<Rows> idleReaders = new ArrayDeque<>();

  private boolean closed;

  private MerkleStore(
      Disk disk, Path file, Database database, Stores stores, Consumer<Damage> onDamage) {
    this.stores = stores;
    this.disk = disk;
    this.file = file;
    this.onDamage = onDamage;
    this.writer = new Rows(database, onDamage);
  }

  /** Opens the store in a directory, or makes an empty one. */
  public static MerkleStore open(Disk disk, Path directory, Stores stores) {
    return open(disk, directory, stores, damage -> {});
  }

  /** The same, and {@code onDamage} hears of a damaged row, whichever thread has read it. */
  public static MerkleStore open(
      Disk disk, Path directory, Stores stores, Consumer<Damage> onDamage) {
    Path file = fileIn(directory);
    return new MerkleStore(disk, file, Database.open(disk, file, Rows.SCHEMA), stores, onDamage);
  }

  /** Opens a stopped node's store only to read it, so that an earlier release can still run it. */
  public static MerkleStore openUnmigrated(Path directory, Stores stores) {
    Path file = fileIn(directory);
    Database database = Database.openUnmigrated(Disk.DURABLE, file, Rows.SCHEMA);
    return new MerkleStore(Disk.DURABLE, file, database, stores, damage -> {});
  }

  static Path fileIn(Path directory) {
    return Directories.create(directory).resolve(FILE);
  }

  public Heights heights() {
    return writer.heights();
  }

  public Hash appHash() {
    return Roots.read(writer, stores).appHash();
  }

  /** The latest height, for the thread that commits. */
  public StateView latest() {
    return writer;
  }

  /** Hashes changes to the latest height, in time that depends on their number. */
  public Staged stage(Overlay changes) {
    Overlay rows = new Overlay(writer);
    changes.applyTo(rows);
    Roots before = Roots.read(writer, stores);
    NavigableMap<Bytes, Bytes> inOrder = changes.changes();
    Map<StoreKey, Subtree> trees = new LinkedHashMap<>();
    for (StoreKey store : stores.keys()) {
      KeyRange range = KeyRange.withPrefix(store.qualify(Bytes.EMPTY));
      Map<Bytes, Bytes> changed = inOrder.subMap(range.from(), range.to());
      trees.put(store, SparseTree.update(rows, store, before.of(store), changed));
    }
    Roots after = Roots.of(trees);
    after.write(rows);
    return new Staged(rows, after.appHash());
  }

  /** Durably makes the staged changes {@code height}, and lets go of heights below the other. */
  public void commit(Staged staged, long height, long keepFrom) {
    Heights before = heights();
    checkState(height >= before.latest(), "commit of %s after %s", height, before.latest());
    long oldest =
        before.latest() == 0
            ? height
            : Longs.constrainToRange(
                Math.min(keepFrom, height),
                before.oldest(),
                before.oldest() + PRUNED_PER_COMMIT_MAX);
    writer.commit(
        staged.rows.changes(), new Heights(oldest, height, Math.max(height, before.peak())));
  }

  /** Durably makes a retained height the latest. */
  public void rollBack(long height) {
    Heights heights = heights();
    checkArgument(
        height >= heights.oldest() && height <= heights.latest(),
        "%s is not in %s",
        height,
        heights);
    writer.rollBack(height);
  }

  /**
   * Opens a view of the height that {@code chooser} picks among those retained. Close it soon: the
   * write-ahead log grows while it is open.
   */
  public StoreView view(ToLongFunction<Heights> chooser) {
    Rows reader = borrowReader();
    reader.freeze();
    Runnable release =
        () -> {
          reader.thaw();
          returnReader(reader);
        };
    try {
      Heights retained = reader.heights();
      long height = chooser.applyAsLong(retained);
      checkArgument(
          height >= retained.oldest() && height <= retained.latest(), "%s is not retained", height);
      StateView rows = height == retained.latest() ? reader : reader.at(height);
      return new StoreView(height, retained, rows, stores, release);
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
  }

  /** Reads whatever height is the latest at each call, from any thread. */
  public StateView follower() {
    return new StateView() {
      @Override
      public @Nullable Bytes get(Bytes key) {
        Rows reader = borrowReader();
        try {
          return reader.get(key);
        } finally {
          returnReader(reader);
        }
      }

      @Override
      public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
        try (StoreView view = view(Heights::latest)) {
          return view.keys(range, reverse, limit);
        }
      }
    };
  }

  @Override
  public void close() {
    synchronized (idleReaders) {
      closed = true;
      idleReaders.forEach(Rows::close);
      idleReaders.clear();
    }
    writer.close();
  }

  private Rows borrowReader() {
    synchronized (idleReaders) {
      checkState(!closed, "the store is closed");
      if (!idleReaders.isEmpty()) {
        return idleReaders.pop();
      }
    }
    return new Rows(Database.openReader(disk, file, Rows.SCHEMA), onDamage);
  }

  private void returnReader(Rows reader) {
    synchronized (idleReaders) {
      if (closed) {
        reader.close();
      } else {
        idleReaders.push(reader);
      }
    }
  }
}
