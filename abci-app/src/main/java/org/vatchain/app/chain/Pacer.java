package org.vatchain.app.chain;

import com.google.common.collect.EvictingQueue;
import com.google.common.math.Quantiles;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Span;
import org.vatchain.kernel.api.BlockTrace;

/**
 * Finds the pace at which this node's work on a block would take as long as a quiet block does. It
 * goes by this machine's clock, and so only ever says what to propose. Thread-safe.
 */
final class Pacer {
  /** What is left over absorbs the difference between one block and the next. */
  private static final double BUSY_SHARE = 0.9;

  /** A smaller change is not worth a transaction. */
  private static final double TOLERANCE = 0.05;

  private static final int INTERVALS_KEPT = 31;
  private static final int LOADS_KEPT = 2;

  /** A pace that was found for light work would make long blocks of heavy work, so it lapses. */
  private static final int IDLE_BLOCKS_TO_LAPSE = 20;

  /** Low enough for a sudden load of any kind, and two steps from the usual. */
  private static final long RESTING_PERCENT = 25;

  /**
   * What one block took of this node.
   *
   * @param percent the pace of its background phase
   * @param awaitedMicros the part of that phase for which the block had to wait
   * @param unfinished whether it left the kernel work
   */
  record Sample(
      long percent, long startMicros, long busyMicros, long awaitedMicros, boolean unfinished) {}

  /** Between blocks that this node's background work did not hold up. */
  private final Queue<Long> intervals = EvictingQueue.create(INTERVALS_KEPT);

  private final Queue<Sample> latest = EvictingQueue.create(LOADS_KEPT);
  private @Nullable Sample last;
  private long idleBlocks;

  /** A node that runs nothing ahead has no say, since it could only ever ask for less. */
  void note(long percent, CommittedBlock block, BlockTrace trace) {
    if (!trace.background().equals(Span.NONE)) {
      long own = block.finalizing().micros() + block.committing().micros() - trace.awaitedMicros();
      note(
          new Sample(
              percent,
              block.finalizing().startMicros(),
              own + trace.background().micros(),
              trace.awaitedMicros(),
              !block.output().idle()));
    }
  }

  synchronized void note(Sample block) {
    if (last != null) {
      long interval = block.startMicros - last.startMicros;
      if (last.awaitedMicros < TOLERANCE * interval) {
        intervals.add(interval);
      }
    }
    last = block;
    latest.add(block);
    idleBlocks = block.unfinished ? 0 : idleBlocks + 1;
  }

  /**
   * The pace that this node wants in place of {@code percent}.
   *
   * @param turnsAway whether its proposal leaves transactions in the mempool
   */
  synchronized long wanted(long percent, boolean turnsAway) {
    if (last == null || intervals.isEmpty()) {
      return percent;
    }
    double microsPerPercent =
        latest.stream().mapToDouble(block -> (double) block.busyMicros / block.percent).sum()
            / latest.size();
    // Time that a block has waited is taken from the next one's voting, and must be made up.
    double available =
        BUSY_SHARE * Quantiles.median().compute(intervals) - last.awaitedMicros / 2.0;
    double feasible = Math.max(0, available) / Math.max(1, microsPerPercent);
    boolean needed = last.unfinished || turnsAway;
    if (!needed && idleBlocks >= IDLE_BLOCKS_TO_LAPSE) {
      return Math.min(percent, RESTING_PERCENT);
    }
    boolean moves = needed && Math.abs(feasible - percent) > TOLERANCE * percent;
    return moves ? Math.round(feasible) : percent;
  }
}
