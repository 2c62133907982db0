package org.vatchain.app.chain;

import com.google.common.collect.EvictingQueue;
import com.google.common.math.Quantiles;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Span;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.PhaseProgress;

/**
 * Finds the pace at which this node's work on a block would take as long as a quiet block does. It
 * goes by this machine's clock, and so only ever says what to propose. Thread-safe.
 */
final class Pacer {
  /** However long its transactions take, the kernel gets this share of a block's time. */
  private static final double KERNEL_SHARE_MIN = 0.25;

  /** A smaller change is not worth a transaction. */
  private static final double TOLERANCE = 0.05;

  /** Of a quiet block's time. Steps that run side by side show as progress only one by one. */
  private static final double LAG_MAX = 0.25;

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
   * @param kernelMicros both phases, which grow with the pace
   * @param stepsMicros while any of its steps ran. Those that ran ahead took nothing of a phase
   * @param hostMicros the transactions and the commit, which do not grow with it
   * @param awaitedMicros the part of the background phase for which the block had to wait
   * @param unfinished whether it left the kernel work
   */
  record Sample(
      long percent,
      long startMicros,
      long kernelMicros,
      long stepsMicros,
      long hostMicros,
      long awaitedMicros,
      boolean unfinished) {}

  /** Between blocks that this node's background work did not hold up. */
  private final Queue<Long> intervals = EvictingQueue.create(INTERVALS_KEPT);

  private final Queue<Sample> latest = EvictingQueue.create(LOADS_KEPT);
  private @Nullable Sample last;
  private long idleBlocks;

  /** A node that runs nothing ahead has no say, since it could only ever ask for less. */
  void note(long percent, CommittedBlock block, BlockTrace trace) {
    if (!trace.background().equals(Span.NONE)) {
      long inKernel = trace.awaitedMicros() + trace.foregroundMicros();
      note(
          new Sample(
              percent,
              block.finalizing().startMicros(),
              trace.background().micros() + trace.foregroundMicros(),
              coveredMicros(trace.steps()),
              block.finalizing().micros() - inKernel + block.committing().micros(),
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
   * @param running the background phase that has yet to end, if there is one
   */
  synchronized long wanted(long percent, boolean turnsAway, @Nullable PhaseProgress running) {
    if (last == null || intervals.isEmpty()) {
      return percent;
    }

    double quiet = Quantiles.median().compute(intervals);
    // It is on course for over twice a quiet block's time, and its sample would come a block late.
    if (running != null && running.micros() / quiet > 2 * running.share() + LAG_MAX) {
      return percent / 2;
    }

    // Time that a block has waited is taken from the next one's voting, and must be made up.
    double available = quiet - mean(Sample::hostMicros) - last.awaitedMicros / 4.0;
    double feasible =
        Math.min(
            Math.max(KERNEL_SHARE_MIN * quiet, available) / perPercent(Sample::kernelMicros),
            quiet / perPercent(Sample::stepsMicros));
    if (!turnsAway && idleBlocks >= IDLE_BLOCKS_TO_LAPSE) {
      return Math.min(percent, RESTING_PERCENT);
    }
    // The block that brings a load had an empty background phase, so any load looks light in it.
    boolean needed = turnsAway || latest.stream().allMatch(Sample::unfinished);
    double change = feasible / percent - 1;
    return change < -TOLERANCE || (needed && change > TOLERANCE) ? Math.round(feasible) : percent;
  }

  private static long coveredMicros(List<BlockTrace.Step> steps) {
    List<Span> spans =
        steps.stream()
            .map(BlockTrace.Step::span)
            .sorted(Comparator.comparingLong(Span::startMicros))
            .toList();
    long covered = 0;
    long reached = 0;
    for (Span span : spans) {
      long end = span.startMicros() + span.micros();
      covered += Math.max(0, end - Math.max(reached, span.startMicros()));
      reached = Math.max(reached, end);
    }
    return covered;
  }

  private double perPercent(ToDoubleFunction<Sample> micros) {
    return Math.max(1, mean(block -> micros.applyAsDouble(block) / block.percent));
  }

  private double mean(ToDoubleFunction<Sample> measure) {
    return latest.stream().mapToDouble(measure).sum() / latest.size();
  }
}
