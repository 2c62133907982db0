package org.vatchain.kernel.state;

import org.vatchain.worker.protocol.Delivery;

/** What the vats of one meter may still spend, in units that stand for Agoric's computrons. */
public record MeterState(boolean unlimited, long remaining, long threshold) {
  /** Ordinary deliveries were measured at 0.7 to 1.7 computrons for each of Agoric's. */
  private static final long COMPUTRONS_PER_UNIT = 2;

  /**
   * Starts took 1.8 to 2.0. They are mostly compiling, which Agoric hardly counts, so it varies.
   */
  private static final long START_COMPUTRONS_PER_UNIT = 4;

  /** For a start's heap snapshot, which Agoric does not count. */
  private static final long START_COMPUTRONS_FREE = 1_000_000;

  /** What a step costs a meter. As on Agoric, that is nothing unless it runs the vat's own code. */
  public static long unitsFor(Delivery delivery, long computrons) {
    if (delivery.program() != null) {
      return Math.max(1, (computrons - START_COMPUTRONS_FREE) / START_COMPUTRONS_PER_UNIT);
    }
    boolean runsCode = delivery.message() != null || delivery instanceof Delivery.Notify;
    return runsCode ? computrons / COMPUTRONS_PER_UNIT : 0;
  }
}
