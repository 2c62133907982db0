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
  /** A line that the vat wrote. The level {@link #TEST_LOG} marks one from {@code testLog}. */
  public record ConsoleLine(String level, String text) {
    public static final String TEST_LOG = "testLog";
  }
}
