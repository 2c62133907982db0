package org.vatchain.worker.engine;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.store.Content;
import org.vatchain.cdp.store.Track;

/** The hashed track that holds a vat's heap: a snapshot, and the transcript since. */
public interface Heap {
  int TRACK = 1;

  /** A step that takes the transcript to this size always ends with a snapshot. */
  int TRANSCRIPT_BYTES_MAX = 8 << 20;

  InputStream readSnapshot() throws IOException;

  /** The entries of finished steps since the snapshot. */
  Iterator<Bytes> transcript();

  void record(Bytes entry);

  void writeSnapshot(Content heap);

  /** Where an engine may keep what helps it to load, and what it can do without, if anywhere. */
  Optional<Path> cacheFile();

  Track extent();
}
