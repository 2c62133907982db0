package org.vatchain.worker.engine;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.store.Content;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.store.Track;

/** The heap of the vat itself, in the store that its steps write. */
public record StoredHeap(HashedStore store) implements Heap {
  @Override
  public InputStream readSnapshot() throws IOException {
    return store.readCheckpoint(TRACK);
  }

  @Override
  public Iterator<Bytes> transcript() {
    return store.entries(TRACK);
  }

  /** An entry is cut at the size that forces a snapshot, since it is then never replayed. */
  @Override
  public void record(Bytes entry) {
    store.append(
        TRACK,
        entry.size() <= TRANSCRIPT_BYTES_MAX
            ? entry
            : Bytes.wrap(Arrays.copyOf(entry.array(), TRANSCRIPT_BYTES_MAX)));
  }

  @Override
  public void writeSnapshot(Content heap) {
    store.writeCheckpoint(TRACK, heap);
  }

  /** Drops the snapshot and the transcript, when the heap that they describe is gone. */
  public void discard() {
    store.forget(TRACK);
  }

  @Override
  public Optional<Path> cacheFile() {
    return Optional.of(store.localFile("heap.cache"));
  }

  @Override
  public Track extent() {
    return store.track(TRACK);
  }
}
