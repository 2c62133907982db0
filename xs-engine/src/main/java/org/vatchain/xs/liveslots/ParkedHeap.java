package org.vatchain.xs.liveslots;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.store.Track;
import org.vatchain.worker.engine.Heap;
import org.vatchain.xs.process.XsEngine;
import org.vatchain.xs.process.XsProcess;

/**
 * A copy of an evicted vat's heap, which saves replaying its transcript. Without it, vats that take
 * turns online would repeat the same work at every turn.
 *
 * <p>It is a local cache: never hashed, never synced, and used only for the exact transcript that
 * it was made from. The file is the hash of the heap's track, and then the compressed heap.
 */
record ParkedHeap(Path path, Track extent) {
  private static final Logger LOG = LoggerFactory.getLogger(ParkedHeap.class);

  /** The fastest level that still shrinks a heap several times. */
  private static final int COMPRESSION_LEVEL = -1;

  /** The place for a heap as it is now, unless it has none. */
  static Optional<ParkedHeap> of(Heap heap) {
    return heap.cacheFile().map(path -> new ParkedHeap(path, heap.extent()));
  }

  /** The copy gets its name only once the engine has written all of it. */
  void save(XsProcess process) {
    Path partial = Path.of(path + ".partial");
    try {
      try (OutputStream file = Files.newOutputStream(partial);
          OutputStream out = new ZstdOutputStream(file, COMPRESSION_LEVEL).setChecksum(true)) {
        file.write(key());
        process.snapshot(out);
      }
      Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new LocalFault("cannot write " + path, e);
    }
  }

  /** The vat as it is now, unless the copy is missing, stale or was torn by a crash. */
  Optional<XsProcess> restore(XsEngine xs) {
    if (!Files.exists(path)) {
      return Optional.empty();
    }
    try (InputStream file = Files.newInputStream(path)) {
      if (Arrays.equals(file.readNBytes(Hash.SIZE), key()) && file.available() > 0) {
        try (InputStream in = new ZstdInputStream(file)) {
          return Optional.of(xs.restore(in));
        }
      }
    } catch (IOException | LocalFault e) {
      LOG.warn("replaying instead of using {}: {}", path, e.getMessage());
    }
    Directories.delete(path);
    return Optional.empty();
  }

  private byte[] key() {
    return Hash.of(Codec.of(Track.class).encode(extent).array()).bytes().array();
  }
}
