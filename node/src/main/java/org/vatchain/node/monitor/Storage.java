package org.vatchain.node.monitor;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.io.Files;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.SnapshotStore;
import org.vatchain.worker.protocol.VatId;

/** What the node has on its disk. Files come and go while this looks, so it is only a glimpse. */
final class Storage {
  private static final int SNAPSHOTS_MAX = 10;

  /** A snapshot that peers can fetch. */
  record Snapshot(long height, long stateBytes, long compressedBytes, int chunks) {}

  /**
   * The node's snapshots, the newest first.
   *
   * @param writingBytes how much there is so far of one that is being written, or 0
   */
  record Snapshots(List<Snapshot> kept, long writingBytes) {}

  private final Home home;
  private final SnapshotStore store;

  Storage(Home home) {
    this.home = home;
    this.store = new org.vatchain.app.snapshot.Snapshots(home).store();
  }

  /** The bytes of each vat's files, by its id. A vat that runs elsewhere has none here. */
  Map<String, Long> sizes(List<VatId> vats) {
    KernelFiles files = new KernelFiles(home.kernel());
    Map<String, Long> sizes = new HashMap<>();
    for (VatId vat : vats) {
      Iterable<File> all = Files.fileTraverser().breadthFirst(files.vat(vat).toFile());
      sizes.put(
          vat.toString(), Streams.stream(all).filter(File::isFile).mapToLong(File::length).sum());
    }
    return sizes;
  }

  Snapshots snapshots() {
    List<Snapshot> kept = new ArrayList<>();
    for (long height : Iterables.limit(store.heights().descendingSet(), SNAPSHOTS_MAX)) {
      try {
        Manifest manifest = store.get(height).manifest();
        kept.add(
            new Snapshot(
                height,
                manifest.stateBytes(),
                manifest.compressedBytes(),
                manifest.chunks().size()));
      } catch (BadInput prunedOrDamaged) {
        // Peers are not offered it either.
      }
    }
    return new Snapshots(kept, store.partialBytes());
  }
}
