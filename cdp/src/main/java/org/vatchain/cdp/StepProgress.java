package org.vatchain.cdp;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How far the step on this thread has got, for a collector that will wait for only so much of it.
 * The thread carries it, as it does {@link StepMemory}. Outside a step it does nothing.
 */
public final class StepProgress {
  /** Less than this is not worth a lock. */
  private static final long STRIDE = 1_000_000;

  private static final ThreadLocal<@Nullable StepProgress> CURRENT = new ThreadLocal<>();

  private final LongConsumer listener;
  private long told;

  private StepProgress(LongConsumer listener) {
    this.listener = listener;
  }

  /** Runs a step, and now and then tells {@code listener} the least that it will cost. */
  public static void track(LongConsumer listener, Runnable step) {
    StepProgress outer = CURRENT.get();
    CURRENT.set(new StepProgress(listener));
    try {
      step.run();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** However the step ends, it will cost at least this much. A block may be decided on that. */
  public static void reach(long cost) {
    StepProgress step = cost < STRIDE ? null : CURRENT.get();
    if (step != null && cost >= step.told + STRIDE) {
      step.told = cost;
      step.listener.accept(cost);
    }
  }
}
