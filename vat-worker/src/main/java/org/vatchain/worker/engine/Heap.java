package org.vatchain.worker.engine;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.store.Content;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.store.Track;

/** The hashed track that holds a vat's heap: a snapshot, and the transcript since. */
public final class Heap {
  /** A step that takes the transcript to this size always ends with a snapshot. */
  public static final int TRANSCRIPT_BYTES_MAX = 8 << 20;

  private static final int TRACK = 1;

  private final HashedStore store;

  public Heap(HashedStore store) {
    this.store = store;
  }

  public InputStream readSnapshot() throws IOException {
    return store.readCheckpoint(TRACK);
  }

  /** The entries of finished steps since the snapshot. */
  public Iterator<Bytes> transcript() {
    return store.entries(TRACK);
  }

  /** An entry is cut at the size that forces a snapshot, since it is then never replayed. */
  public void record(Bytes entry) {
    store.append(
        TRACK,
        entry.size() <= TRANSCRIPT_BYTES_MAX
            ? entry
            : Bytes.wrap(Arrays.copyOf(entry.array(), TRANSCRIPT_BYTES_MAX)));
  }

  public void writeSnapshot(Content heap) {
    store.writeCheckpoint(TRACK, heap);
  }

  /** Drops the snapshot and the transcript, when the heap that they describe is gone. */
  public void discard() {
    store.forget(TRACK);
  }

  /** Where an engine may keep what helps it to load, and what it can do without. */
  public Path cacheFile() {
    return store.localFile("heap.cache");
  }

  public Track extent() {
    return store.track(TRACK);
  }
}
