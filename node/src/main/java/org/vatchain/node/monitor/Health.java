package org.vatchain.node.monitor;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.abci.RestoreProgress;
import org.vatchain.node.home.DiskSpace;

/** Whether the node is getting anywhere. It takes no lock, so it answers while a block hangs. */
final class Health {
  private static final Duration PATIENCE_MIN = Duration.ofSeconds(30);
  private static final int MISSED_BLOCKS_MAX = 3;

  enum Status {
    /** A block was committed lately. */
    OK,
    /** A chunk of a snapshot was applied lately. */
    RESTORING,
    /** Neither has happened since the node started. */
    WAITING,
    STALLED;

    boolean isHealthy() {
      return this == OK || this == RESTORING;
    }
  }

  /** A snapshot that is being restored. */
  record Restore(long height, int chunksApplied, int chunks) {}

  /**
   * The node's health at one moment.
   *
   * @param idleSeconds since the last block or chunk, or else since the start
   */
  record Reading(
      Status status,
      long height,
      double idleSeconds,
      @Nullable Restore restore,
      DiskSpace.Reading disk) {}

  private final LongSupplier height;
  private final Supplier<Optional<RestoreProgress>> restore;
  private final Supplier<DiskSpace.Reading> disk;
  private final Duration usualPatience;
  private volatile long advancedNanos = System.nanoTime();
  private volatile boolean hasCommitted;

  Health(
      LongSupplier height,
      Supplier<Optional<RestoreProgress>> restore,
      Supplier<DiskSpace.Reading> disk,
      Duration blockTime) {
    this.disk = disk;
    this.height = height;
    this.restore = restore;
    usualPatience = Comparators.max(PATIENCE_MIN, blockTime.multipliedBy(MISSED_BLOCKS_MAX));
  }

  void committed() {
    advancedNanos = System.nanoTime();
    hasCommitted = true;
  }

  Reading read() {
    return read(usualPatience);
  }

  Reading read(Duration patience) {
    Optional<RestoreProgress> progress = restore.get();
    long since = progress.map(RestoreProgress::advancedNanos).orElse(advancedNanos);
    Duration idle = Duration.ofNanos(System.nanoTime() - since);
    Status status;
    if (progress.isEmpty() && !hasCommitted) {
      status = Status.WAITING;
    } else if (idle.compareTo(patience) > 0) {
      status = Status.STALLED;
    } else {
      status = progress.isPresent() ? Status.RESTORING : Status.OK;
    }
    return new Reading(
        status,
        height.getAsLong(),
        idle.toMillis() / 1e3,
        progress.map(it -> new Restore(it.height(), it.chunksApplied(), it.chunks())).orElse(null),
        disk.get());
  }
}
