package org.vatchain.app.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.testing.Releases;
import org.vatchain.cosmos.store.MerkleStore;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.modules.upgrade.UpgradeNeeded;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.worker.MemoryLimits;

/**
 * A real host, kernel and vats, with CometBFT's part and the operator's played here. Whatever
 * happens to it, it must keep every block that it has committed, and agree with the canon.
 */
final class Replica implements AutoCloseable {
  private static final AppConfig CONFIG =
      AppConfig.DEFAULT.with(AppConfig.SERIAL, true).with(AppConfig.KEEP_HEIGHTS, 1L);

  private final Random random;
  private final Canon canon;
  private final Path directory;
  private final Multiset<Event> events;

  private int homes;
  private Home home;
  private FragileDisk disk;
  private SeededThreads threads;
  private @Nullable Chain running;

  /** The last height whose Commit returned, and the range that a rollback can reach. */
  private long acknowledged;

  private long joinedAt;
  private long peak;

  /** Whether its disk has lied, after which it may also stop and name the store. */
  private boolean betrayed;

  Replica(Random random, Canon canon, Path directory, Multiset<Event> events) {
    this.random = random;
    this.canon = canon;
    this.directory = directory;
    this.events = events;
    moveTo(newHome(), 0);
  }

  /** Does what CometBFT's handshake does, and then runs the blocks up to a height. */
  void advanceTo(long height) {
    insist(
        () -> {
          Chain chain = chain();
          long tip = chain.tip().height();
          if (!betrayed) {
            assertThat(tip)
                .as("the height after block %s was committed", acknowledged)
                .isGreaterThanOrEqualTo(acknowledged);
          }
          if (tip == 0) {
            chain.initChain(canon.genesis());
          } else {
            assertThat(chain.tip().appHash())
                .as("the app hash at %s", tip)
                .isEqualTo(canon.result(tip).getAppHash());
          }
          for (long next = tip + 1; next <= height; next++) {
            assertThat(finalizeBlock(canon.block(next)))
                .as("block %s", next)
                .isEqualTo(canon.result(next));
            commit();
            acknowledged = next;
          }
        });
  }

  /** Has the machine stop at one of the next commits or syncs. */
  void crashSoon() {
    disk.failAfter(random.nextInt(12));
  }

  /** Stops the process, and now and then the whole machine. */
  void crash() {
    events.add(Event.CRASH);
    close();
    if (random.nextBoolean()) {
      losePower();
    } else {
      disk.outliveProcess();
    }
  }

  /** Runs a block that is then not decided. */
  void abandon(RequestFinalizeBlock stray) {
    events.add(Event.ABANDONED_BLOCK);
    attempt(() -> finalizeBlock(stray));
  }

  /** Commits a block that the chain did not take, and rolls back to some height before it. */
  void strayAndRollBack(RequestFinalizeBlock stray) {
    long lowest =
        Math.max(
            Math.max(canon.script().rollbackFloor(stray.getHeight()), joinedAt),
            Math.max(peak, stray.getHeight()) - Retention.ROLLBACK_BLOCKS_MAX);
    if (betrayed || lowest >= stray.getHeight()) {
      return;
    }
    events.add(Event.ROLLBACK);
    attempt(
        () -> {
          finalizeBlock(stray);
          commit();
        });
    long height =
        random.nextBoolean() ? stray.getHeight() - 1 : random.nextLong(lowest, stray.getHeight());
    insist(() -> chain().rollBack(height));
    if (running != null && !running.release().equals(canon.script().releaseAt(height + 1))) {
      close();
    }
    acknowledged = height;
  }

  /** Becomes a new node, from its own snapshot of this height or the one before. */
  void joinByStateSync() {
    long height = acknowledged - random.nextInt(2);
    if (betrayed
        || height < Math.max(Math.max(1, joinedAt), peak - Retention.ROLLBACK_BLOCKS_MAX)) {
      return;
    }
    events.add(Event.STATE_SYNC);
    close();
    SnapshotFile snapshot = new Snapshots(home, Releases.NEXT).export(CONFIG, height);
    Home joiner = newHome();
    new Snapshots(joiner, Releases.NEXT).restore(snapshot, canon.appHash(height));
    moveTo(joiner, height);
  }

  /** One store's disk ignores syncs for the blocks up to a height, and then the power fails. */
  void loseOneStoresWritesUpTo(long height) {
    events.add(Event.BETRAYAL);
    betrayed = true;
    disk.betrayOneStore();
    advanceTo(height);
    close();
    losePower();
  }

  @Override
  public void close() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  @CanIgnoreReturnValue
  private ResponseFinalizeBlock finalizeBlock(RequestFinalizeBlock block) {
    events.add(Event.BLOCK);
    peak = Math.max(peak, block.getHeight());
    Chain chain = chain();
    threads.pause();
    try {
      return chain.finalizeBlock(block);
    } catch (UpgradeNeeded e) {
      events.add(Event.STOP_FOR_UPGRADE);
      assertThat(canon.script().releaseAt(block.getHeight())).isEqualTo(Releases.NEXT);
      close();
      return chain().finalizeBlock(block);
    }
  }

  private void commit() {
    threads.pause();
    chain().commit();
  }

  /** Each start has its own number of threads and of vats online, and some have no memory. */
  private Chain chain() {
    if (running == null) {
      threads = new SeededThreads(random, random.nextInt(4));
      KernelOptions options =
          KernelOptions.serial().withDisk(disk).withVatsOnlineMax(1 + random.nextInt(5));
      if (random.nextInt(4) == 0) {
        // Nothing then runs ahead, and large steps are committed as they are collected.
        options =
            options.withMemory(new MemoryLimits(0, Long.MAX_VALUE, MemoryLimits.Copies.DEFAULT));
      }
      running = Chain.open(home, CONFIG, threads.drive(options), release());
      running.prepare();
    }
    return running;
  }

  /** The operator starts the release that the next block needs. */
  private Release release() {
    try (MerkleStore host = MerkleStore.open(disk, home.host(), Releases.NEXT.stores())) {
      return canon.script().releaseAt(host.heights().latest() + 1);
    }
  }

  private void insist(Runnable work) {
    while (!attempt(work)) {
      if (random.nextInt(4) == 0) {
        events.add(Event.CRASH_WHILE_RECOVERING);
        crashSoon();
      }
    }
  }

  /** Says whether the work got done. A failure that the simulation did not cause is thrown. */
  @CanIgnoreReturnValue
  private boolean attempt(Runnable work) {
    try {
      work.run();
      return true;
    } catch (RuntimeException e) {
      if (disk.hasFailed()) {
        crash();
      } else if (betrayed && Throwables.getStackTraceAsString(e).contains(home.data().toString())) {
        events.add(Event.REFUSAL_AFTER_BETRAYAL);
        close();
        moveTo(newHome(), 0);
      } else {
        throw e;
      }
      return false;
    }
  }

  private void losePower() {
    events.add(Event.POWER_LOSS);
    try {
      disk.losePower();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Home newHome() {
    return new Home(directory.resolve("home" + homes++));
  }

  private void moveTo(Home other, long height) {
    home = other;
    disk = new FragileDisk(random, other.root());
    acknowledged = height;
    joinedAt = height;
    peak = height;
    betrayed = false;
  }
}
