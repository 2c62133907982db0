package org.vatchain.app.store;

import static com.google.common.base.Preconditions.checkState;

import java.nio.file.Path;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;

/**
 * Fills a new store from the plain keys and values of one height, in bounded memory. The store is
 * whole only after {@link #finish}, so build it in a directory that is not yet in use.
 */
public final class Rebuild implements AutoCloseable {
  private static final int BATCH_BYTES = 16 << 20;
  private static final int ENTRY_OVERHEAD_BYTES = 200;

  private final MerkleStore store;
  private final long height;
  private Overlay batch;
  private long batchBytes;
  private Bytes lastKey = Bytes.EMPTY;

  public Rebuild(Disk disk, Path directory, long height) {
    this.store = MerkleStore.open(disk, directory);
    this.height = height;
    this.batch = new Overlay(store.latest());
    checkState(store.heights().latest() == 0, "%s already holds a store", directory);
  }

  /** Adds an entry as {@link StoreView#forEach} gave it. Any other kind is {@link BadInput}. */
  public void add(Bytes key, Bytes value) {
    StoreName owner = StoreName.of(key);
    if (key.compareTo(lastKey) <= 0 || value.size() == 0) {
      throw new BadInput(
          "the " + owner + " key " + key.skip(1) + " is out of order or has no value");
    }
    lastKey = key;
    batch.put(key, value);
    batchBytes += key.size() + value.size() + ENTRY_OVERHEAD_BYTES;
    if (batchBytes >= BATCH_BYTES) {
      flush();
    }
  }

  /** Writes the rest, and gives the app hash of all that was added. */
  public Hash finish() {
    flush();
    return store.appHash();
  }

  /** What has been written so far. */
  public StateView state() {
    return store.latest();
  }

  @Override
  public void close() {
    store.close();
  }

  private void flush() {
    store.commit(store.stage(batch), height, height);
    batch = new Overlay(store.latest());
    batchBytes = 0;
  }
}
