package org.vatchain.app.snapshot;

import java.io.IOException;
import java.io.OutputStream;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.Home;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.store.Archive;
import org.vatchain.cosmos.store.StoreArchive;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.remote.placement.VatArchives;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.sync.SnapshotStore;

/**
 * One committed height, held still. It reads only files, here and on workers, and only committed
 * steps, so it wakes no vat, delays no block, and cannot see work that was done ahead.
 */
final class Export implements AutoCloseable {
  private final Home home;
  private final StoreView view;
  private final Runnable unpin;

  /** Takes over the view. */
  Export(Home home, StoreView view, Runnable unpin) {
    this.home = home;
    this.view = view;
    this.unpin = unpin;
  }

  /** The chain must not commit during this, and is free to afterwards. */
  static Export beside(Home home, Chain chain, long height) {
    StoreView view = chain.view(height);
    return new Export(home, view, chain.pin(Mirror.KERNEL.get(view).step()));
  }

  SnapshotFile writeTo(SnapshotStore store) {
    return store.create(
        Snapshots.formatOf(view),
        view.height(),
        view.appHash(),
        artifacts -> {
          artifacts.add(Part.HOST, out -> StoreArchive.write(view, out));
          try (VatArchives vats =
              new VatArchives(home.kernel(), new KernelFiles(home.kernel()).vats())) {
            for (Part part : partsThenCloseView()) {
              artifacts.add(part.name(), out -> write(part, vats, out));
            }
          }
        });
  }

  @Override
  public void close() {
    view.close();
    unpin.run();
  }

  private static void write(Part part, VatArchives vats, OutputStream out) throws IOException {
    if (part.vat() == null) {
      Archive.write(Disk.DURABLE, part.directory(), part.step(), part.hash(), out);
    } else {
      vats.write(part.vat(), part.step(), part.hash(), out);
    }
  }

  /** The host's write-ahead log grows while the view is open, and the vats take far longer. */
  private Iterable<Part> partsThenCloseView() {
    try (view) {
      return Part.allOf(view, home.kernel());
    }
  }
}
