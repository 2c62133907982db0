package org.vatchain.app.snapshot;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.Task;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.store.Archive;
import org.vatchain.cdp.store.Head;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.MerkleStore;
import org.vatchain.cosmos.store.StoreArchive;
import org.vatchain.cosmos.store.Stores;
import org.vatchain.remote.placement.Placement;
import org.vatchain.sync.ArtifactReader;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.Restore;
import org.vatchain.sync.Staging;

/**
 * Rebuilds a node's state from a snapshot, beside the live state. Of the manifest it trusts only
 * the app hash, which the caller vouches for.
 */
final class Import implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Import.class);

  /** Each holds a database's cache and a delta in memory. */
  private static final int REBUILDS_AT_ONCE_MAX =
      Math.min(4, Runtime.getRuntime().availableProcessors());

  private static final Executor NEW_THREAD = task -> new Thread(task, "snapshot-rebuild").start();

  private final Home home;
  private final Manifest manifest;
  private final Stores stores;
  private final Staging staging;
  private final Restore restore;

  /** No other import may be open in this home. */
  Import(Home home, Manifest manifest, Stores stores) {
    this.stores = stores;
    this.home = home;
    this.manifest = manifest;
    staging = new Staging(home.data());
    restore = new Restore(manifest, this::read);
  }

  Restore restore() {
    return restore;
  }

  /** Where something that belongs in the live state is meanwhile. */
  Path staged(Path live) {
    return staging.directory().resolve(home.data().relativize(live));
  }

  /** From here on, {@link Staging#recover} makes the complete restore the live state. */
  void seal() {
    checkState(restore.isComplete(), "the restore is not complete");
    keepWorkers();
    staging.seal();
  }

  /** Discards whatever has not been sealed. */
  @Override
  public void close() {
    restore.close();
    Directories.delete(staging.directory());
  }

  /** The restored vats are all on this machine, and go to the same workers when the node opens. */
  private void keepWorkers() {
    if (Placement.existsIn(home.kernel())) {
      try {
        Placement.carryOver(home.kernel(), staging.disk(), staged(home.kernel()));
      } catch (LocalFault damaged) {
        LOG.warn("this node's workers will need new, empty homes: {}", damaged.getMessage());
      }
    }
  }

  private void read(ArtifactReader artifacts) throws IOException {
    List<Part> parts = artifacts.read(Part.HOST, this::readHost);
    // Indexing a part needs no more of the stream, so the next part arrives meanwhile.
    Deque<Task<Part>> rebuilds = new ArrayDeque<>();
    try {
      for (Part part : parts) {
        Head head =
            artifacts.read(
                part.name(),
                in -> Archive.receive(staging.disk(), part.directory(), part.hash(), in));
        if (rebuilds.size() == REBUILDS_AT_ONCE_MAX) {
          rebuilds.remove().join();
        }
        rebuilds.add(Task.offer(NEW_THREAD, () -> rebuild(part, head)));
      }
      rebuilds.forEach(Task::join);
    } finally {
      rebuilds.forEach(Task::abandon);
    }
  }

  private List<Part> readHost(InputStream in) throws IOException {
    Path directory = staged(home.host());
    StoreArchive.restore(
        staging.disk(), directory, stores, manifest.height(), manifest.appHash(), in);
    try (MerkleStore host = MerkleStore.open(staging.disk(), directory, stores)) {
      long height = ChainState.LAST_BLOCK.get(host.latest()).height();
      if (height != manifest.height()) {
        throw new BadInput("it is of height " + height + ", not " + manifest.height());
      } else if (Snapshots.formatOf(host.latest()) != manifest.format()) {
        throw new BadInput(
            "it has format " + Snapshots.formatOf(host.latest()) + ", not " + manifest.format());
      }
      return Part.allOf(host.latest(), staged(home.kernel()));
    }
  }

  private Part rebuild(Part part, Head head) {
    Archive.rebuild(staging.disk(), part.directory(), head);
    return part;
  }
}
