package org.vatchain.app.snapshot;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.chain.UpgradeGate;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.Heights;
import org.vatchain.cosmos.store.MerkleStore;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.sync.SnapshotStore;
import org.vatchain.sync.Staging;

/** What an operator does with the snapshots of a stopped node. */
public record Snapshots(Home home, Release release) {
  public Snapshots(Home home) {
    this(home, Release.CURRENT);
  }

  /**
   * A snapshot's format is the app version of its state, which tells a release if it can use it.
   */
  static int formatOf(StateView state) {
    return Math.toIntExact(ChainState.IDENTITY.get(state).appVersion());
  }

  public SnapshotFile open(Path file) {
    return SnapshotFile.open(file, Math.toIntExact(release.appVersion()));
  }

  /** This one may be used while the node runs. */
  public SnapshotStore store() {
    return new SnapshotStore(home.snapshots(), Math.toIntExact(release.appVersion()));
  }

  /** Takes the snapshot of a height that a rollback could reach; 0 is the latest. */
  public SnapshotFile export(AppConfig config, long height) {
    if (!config.get(AppConfig.WORKERS).list().isEmpty()) {
      // Opening the kernel records where its workers are now.
      UpgradeGate.requireOwn(home, release, "export it");
      Chain.open(home, config, config.kernelOptions(), release).close();
    }
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data())) {
      new Staging(home.data()).recover();
      try (MerkleStore host = MerkleStore.openUnmigrated(home.host(), release.stores())) {
        Heights retained = host.heights();
        if (retained.latest() == 0) {
          throw new BadInput("the node has no block yet");
        }
        long wanted = height == 0 ? retained.latest() : height;
        Retention.requireUnretired(retained, wanted, "export");
        UpgradeGate.appVersion(host.latest(), release);
        try (Export export = new Export(home, host.view(unused -> wanted), () -> {})) {
          return export.writeTo(store());
        }
      }
    }
  }

  /**
   * Replaces the node's state, which may be damaged, once the whole snapshot has been verified.
   *
   * @param appHash the trusted one, or none to trust what this node had at that height
   */
  public void restore(SnapshotFile snapshot, @Nullable Hash appHash) {
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data())) {
      new Staging(home.data()).recover();
      requireTrusted(snapshot.manifest(), appHash);
      replaceState(snapshot);
    }
  }

  /** The same, for a caller that holds the home's lock and vouches for the snapshot's app hash. */
  public void replaceState(SnapshotFile snapshot) {
    Manifest manifest = snapshot.manifest();
    Staging staging = new Staging(home.data());
    staging.recover();
    try (Import imported = new Import(home, manifest, release.stores())) {
      for (int index = 0; index < manifest.chunks().size(); index++) {
        imported.restore().apply(snapshot.chunk(index));
      }
      imported.seal();
    }
    staging.recover();
  }

  /** After a rollback, those heights may be decided differently. */
  public void deleteAfter(long height) {
    store().heights().tailSet(height, false).forEach(store()::delete);
  }

  private void requireTrusted(Manifest manifest, @Nullable Hash given) {
    Hash own = ownAppHash(manifest.height());
    Hash trusted = given == null ? own : given;
    if (trusted == null) {
      throw new BadInput(
          "this node cannot vouch for height %s; give --app-hash, from the header of block %s"
              .formatted(manifest.height(), manifest.height() + 1));
    } else if (!trusted.equals(manifest.appHash())) {
      throw new BadInput(
          "the snapshot has the app hash %s, not %s"
              .formatted(Text.hex(manifest.appHash()), Text.hex(trusted)));
    }
  }

  /** Nothing if that height is pruned, or the store is lost or damaged. */
  private @Nullable Hash ownAppHash(long height) {
    try (MerkleStore host = MerkleStore.openUnmigrated(home.host(), release.stores())) {
      Heights heights = host.heights();
      if (heights.latest() != 0 && height > heights.peak()) {
        throw new BadInput(
            "this node's blocks end at %s, so it cannot go on from %s; it must join afresh"
                .formatted(heights.peak(), height));
      } else if (height < heights.oldest() || height > heights.latest()) {
        return null;
      }
      try (StoreView view = host.view(unused -> height)) {
        return view.appHash();
      }
    } catch (LocalFault damaged) {
      return null;
    }
  }
}
