package org.vatchain.cdp;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What the step on this thread takes of the heap. Those who allocate for it are far below its
 * runtime, and the layers between must know nothing of this machine, so the thread carries it.
 *
 * <p>Each call may wait for room, so the caller must hold no lock. Outside a step they do nothing.
 */
public final class StepMemory {
  /** Less than this is not worth a lock. */
  private static final long CLAIM_BYTES_MIN = 1 << 20;

  private static final ThreadLocal<@Nullable StepMemory> CURRENT = new ThreadLocal<>();

  private final LongConsumer claim;
  private long keptBytes;
  private long passingBytesMax;
  private long claimedBytes;

  private StepMemory(LongConsumer claim) {
    this.claim = claim;
  }

  /** Runs a step, and tells {@code claim} each time that it needs more bytes. */
  public static void track(LongConsumer claim, Runnable step) {
    StepMemory outer = CURRENT.get();
    CURRENT.set(new StepMemory(claim));
    try {
      step.run();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** The step needs these bytes until it ends. */
  public static void keep(long bytes) {
    StepMemory step = CURRENT.get();
    if (step != null) {
      step.keptBytes += bytes;
      step.claimTheRest();
    }
  }

  /** The step needs these bytes for a moment. */
  public static void borrow(long bytes) {
    StepMemory step = CURRENT.get();
    if (step != null && bytes > step.passingBytesMax) {
      step.passingBytesMax = bytes;
      step.claimTheRest();
    }
  }

  private void claimTheRest() {
    long rest = keptBytes + passingBytesMax - claimedBytes;
    if (rest >= CLAIM_BYTES_MIN) {
      claimedBytes += rest;
      claim.accept(rest);
    }
  }
}
