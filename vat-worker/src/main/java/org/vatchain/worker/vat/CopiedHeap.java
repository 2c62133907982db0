package org.vatchain.worker.vat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Supplier;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.store.Content;
import org.vatchain.cdp.store.Mark;
import org.vatchain.cdp.store.StoreCopy;
import org.vatchain.cdp.store.Track;
import org.vatchain.worker.engine.Heap;

/** A vat's heap as a copy reads it. The copy keeps nothing, and leaves the vat's files alone. */
record CopiedHeap(Supplier<StoreCopy> store) implements Heap {
  @Override
  public InputStream readSnapshot() throws IOException {
    return store.get().readCheckpoint(TRACK);
  }

  @Override
  public Iterator<Bytes> transcript() {
    return transcriptAfter(extent().start());
  }

  Iterator<Bytes> transcriptAfter(Mark mark) {
    return store.get().entriesAfter(TRACK, mark);
  }

  @Override
  public void record(Bytes entry) {}

  @Override
  public void writeSnapshot(Content heap) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Optional<Path> cacheFile() {
    return Optional.empty();
  }

  @Override
  public Track extent() {
    return store.get().track(TRACK);
  }
}
