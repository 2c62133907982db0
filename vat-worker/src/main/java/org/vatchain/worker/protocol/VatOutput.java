package org.vatchain.worker.protocol;

import java.util.List;

/**
 * The output of one step of a vat. The kernel applies its parts in the order given here.
 *
 * @param acquired holds that grew stronger, among them every reference that the vat newly named
 * @param effects in syscall order
 * @param released holds that grew weaker
 * @param computrons the cost of the whole step, with any reaping and heap snapshot
 */
public record VatOutput(
    List<Holding> acquired,
    List<Effect> effects,
    List<Holding> released,
    Outcome outcome,
    long computrons,
    List<ConsoleLine> console) {
  /** A line that the vat wrote, or that was written about it. */
  public record ConsoleLine(String level, String text) {
    /** The level of a line from {@code testLog}. */
    public static final String TEST_LOG = "testLog";

    /** The level of a line that gives an error or a fault with its place. */
    public static final String THROWN = "thrown";
  }
}
