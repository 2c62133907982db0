package org.vatchain.kernel.api;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import org.vatchain.cdp.BadInput;

/**
 * The kernel's budgets and limits. They are consensus state; a change applies from the next block.
 *
 * @param backgroundComputrons how far each busy vat advances on work left from earlier blocks
 * @param foregroundComputrons how far each busy vat advances after the block's own actions
 * @param lanes how many vats' worth of a budget one phase may spend in all
 * @param windowSize how many inputs of one vat are submitted ahead
 * @param deliveryComputronsMax the meter's limit for one delivery
 * @param backlogMax a transaction's call is rejected while this many wait for its vat
 * @param inboundMax the host refuses transactions while this many actions wait
 */
public record KernelParams(
    long backgroundComputrons,
    long foregroundComputrons,
    int lanes,
    int windowSize,
    long deliveryComputronsMax,
    int backlogMax,
    int inboundMax) {
  public static final KernelParams DEFAULT =
      new KernelParams(70_000_000, 8_000_000, 4, 64, 300_000_000, 20_000, 5_000);

  /** Refuses values out of range. Stored ones are not checked, so that a bound can tighten. */
  @CanIgnoreReturnValue
  public KernelParams checked() {
    require("backgroundComputrons", backgroundComputrons, 1, 100_000_000_000L);
    require("foregroundComputrons", foregroundComputrons, 1, 100_000_000_000L);
    require("lanes", lanes, 1, 1024);
    require("windowSize", windowSize, 1, 4096);
    require("deliveryComputronsMax", deliveryComputronsMax, 1_000_000, 2_000_000_000);
    require("backlogMax", backlogMax, 1, 10_000_000);
    require("inboundMax", inboundMax, 1, 1_000_000);
    return this;
  }

  private static void require(String name, long value, long min, long max) {
    if (value < min || value > max) {
      throw new BadInput(name + " must be from " + min + " to " + max + ", not " + value);
    }
  }
}
