package org.vatchain.app.snapshot;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.modules.upgrade.Upgrades;
import org.vatchain.proto.abci.Misbehavior;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestLoadSnapshotChunk;
import org.vatchain.proto.abci.ResponseListSnapshots;
import org.vatchain.proto.abci.ResponseLoadSnapshotChunk;
import org.vatchain.proto.abci.Snapshot;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.Progress;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.sync.SnapshotStore;

/**
 * Takes snapshots in the background, and serves them to peers. Its failures are logged and go no
 * further, since the chain does not depend on any snapshot. Only damage to the state stops the
 * node.
 */
public final class Provider implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Provider.class);

  /** CometBFT advertises no more. */
  private static final int LISTED_MAX = 10;

  /** CometBFT takes no gRPC response over 4 MiB. */
  private static final int LIST_BYTES_MAX = 4_100_000;

  /** How long a joiner waits for a chunk before it gives the snapshot up. */
  private static final Duration JOINER_PATIENCE = Duration.ofMinutes(2);

  private static final int IN_USE_MAX = 2;

  private record Running(long height, Thread thread) {}

  private final Home home;
  private final Chain chain;
  private final SnapshotStore store;
  private final long interval;
  private final int keepRecent;

  /** The heights that a joiner may be fetching, which pruning spares. */
  private final Cache<Long, Boolean> inUse =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(IN_USE_MAX)
          .expireAfterWrite(JOINER_PATIENCE)
          .build();

  private volatile @Nullable Running running;
  private volatile boolean closed;
  private boolean hasCommitted;

  public Provider(Home home, Chain chain, AppConfig config) {
    this.home = home;
    this.chain = chain;
    store = new Snapshots(home, chain.release()).store();
    interval = config.get(AppConfig.SNAPSHOT_INTERVAL);
    keepRecent = config.get(AppConfig.SNAPSHOT_KEEP_RECENT).intValue();
    store.sweep();
  }

  /** Runs inside Commit, and begins a snapshot of the new height if one is due. */
  public synchronized void committed() {
    long height = chain.tip().height();
    boolean first = !hasCommitted;
    hasCommitted = true;
    if (closed || interval == 0 || !(height % interval == 0 || (first && lacksOneSinceUpgrade()))) {
      return;
    }
    if (heightInProgress() != Long.MAX_VALUE) {
      LOG.warn("no snapshot of height {}: the one before is still being written", height);
      return;
    }
    Export export = Export.beside(home, chain, height);
    Thread thread = new Thread(() -> take(export), "snapshot-export");
    running = new Running(height, thread);
    thread.start();
  }

  /**
   * CometBFT checks evidence against the block of the fault, which a node that joins at or after
   * that height never has. So nobody could catch up from a snapshot between the fault and here.
   */
  public void withholdSnapshotsThatSpan(RequestFinalizeBlock block) {
    for (Misbehavior fault : block.getMisbehaviorList()) {
      long inProgress = heightInProgress();
      try {
        Stream.concat(Stream.of(inProgress), store.heights().stream())
            .filter(height -> height >= fault.getHeight() && height < block.getHeight())
            .forEach(store::withhold);
      } catch (LocalFault e) {
        LOG.error("cannot withhold a snapshot", e);
      }
    }
  }

  /** CometBFT must keep the blocks from here on, for those who join from a snapshot. */
  public long oldestBlockNeeded() {
    // In this order, a snapshot that is finished meanwhile is still seen.
    long inProgress = heightInProgress();
    return store.heights().stream().reduce(inProgress, Math::min);
  }

  /** The newest first, and none from before an upgrade, from which nobody could catch up. */
  public ResponseListSnapshots list() {
    ResponseListSnapshots.Builder response = ResponseListSnapshots.newBuilder();
    long bytes = 0;
    Set<Long> offered =
        Sets.filter(store.heights().descendingSet(), height -> !store.isWithheld(height));
    for (long height : Iterables.limit(offered, LISTED_MAX)) {
      try {
        Snapshot snapshot = describe(store.get(height).manifest());
        bytes += snapshot.getSerializedSize();
        if (bytes <= LIST_BYTES_MAX && snapshot.getFormat() == chain.tip().appVersion()) {
          response.addSnapshots(snapshot);
        }
      } catch (BadInput e) {
        LOG.warn("not offering a snapshot: {}", e.getMessage());
      }
    }
    if (response.getSnapshotsCount() > 0) {
      inUse.put(response.getSnapshots(0).getHeight(), true);
    }
    return response.build();
  }

  /** Gives no bytes for a chunk that it lacks. A damaged one would get this node banned. */
  public ResponseLoadSnapshotChunk load(RequestLoadSnapshotChunk request) {
    ResponseLoadSnapshotChunk.Builder response = ResponseLoadSnapshotChunk.newBuilder();
    if (store.heights().contains(request.getHeight())) {
      try {
        SnapshotFile snapshot = store.get(request.getHeight());
        if (request.getFormat() == snapshot.manifest().format()
            && Integer.toUnsignedLong(request.getChunk()) < snapshot.manifest().chunks().size()) {
          inUse.put(request.getHeight(), true);
          response.setChunk(ByteString.copyFrom(snapshot.chunk(request.getChunk())));
        }
      } catch (BadInput e) {
        LOG.warn("not serving a chunk: {}", e.getMessage());
      }
    }
    return response.build();
  }

  /** Abandons a snapshot that is being written. */
  @Override
  public synchronized void close() {
    closed = true;
    Running last = running;
    if (last != null) {
      last.thread.interrupt();
      Uninterruptibles.joinUninterruptibly(last.thread);
    }
  }

  static Snapshot describe(Manifest manifest) {
    return Snapshot.newBuilder()
        .setHeight(manifest.height())
        .setFormat(manifest.format())
        .setChunks(manifest.chunks().size())
        .setHash(CometBytes.bytesOf(manifest.hash()))
        .setMetadata(ByteString.copyFrom(manifest.encode().array()))
        .build();
  }

  /** This release cannot replay the blocks before its upgrade, so a snapshot is the only way in. */
  private boolean lacksOneSinceUpgrade() {
    try (StoreView view = chain.view(0)) {
      long upgraded = Upgrades.appliedHeight(view, chain.release().planName());
      return upgraded > 0 && store.heights().tailSet(upgraded).isEmpty();
    }
  }

  private long heightInProgress() {
    Running last = running;
    return last != null && last.thread.isAlive() ? last.height : Long.MAX_VALUE;
  }

  private void take(Export export) {
    Stopwatch stopwatch = Stopwatch.createStarted();
    try (export) {
      Manifest manifest = export.writeTo(store).manifest();
      LOG.info(
          "took a snapshot of height {} in {}: {} of state, {} compressed",
          manifest.height(),
          stopwatch,
          Progress.megabytes(manifest.stateBytes()),
          Progress.megabytes(manifest.compressedBytes()));
      prune(manifest.height());
    } catch (RuntimeException e) {
      if (!closed) {
        LOG.error("cannot take a snapshot", e);
      }
      Iterables.filter(Throwables.getCausalChain(e), Damage.class).forEach(chain::report);
    }
  }

  /** An operator may have loaded snapshots of later heights, and those are left alone. */
  private void prune(long newest) {
    ImmutableSortedSet<Long> heights = store.heights().headSet(newest, true);
    for (long height : Iterables.skip(heights.descendingSet(), keepRecent)) {
      if (!inUse.asMap().containsKey(height)) {
        store.delete(height);
      }
    }
  }
}
