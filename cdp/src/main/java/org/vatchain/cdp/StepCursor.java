package org.vatchain.cdp;

import java.util.OptionalLong;

/**
 * How far a CDP's caller has got in submitting, or in collecting, and so which step may be next.
 */
public final class StepCursor {
  private final String verb;
  private OptionalLong last = OptionalLong.empty();

  /** {@code verb} says, in an error, what was done to the step. */
  public StepCursor(String verb) {
    this.verb = verb;
  }

  /** The first step is any after {@code retired} up to {@code firstMax}. The rest leave no gap. */
  public void checkNext(long step, long retired, long firstMax) {
    long min = last.orElse(retired) + 1;
    long max = last.isPresent() ? min : firstMax;
    if (step < min || step > max) {
      throw new IllegalStateException(
          "step %s was %s, but only %s to %s can be".formatted(step, verb, min, max));
    }
  }

  public void moveTo(long step) {
    last = OptionalLong.of(step);
  }

  /** It is 0 before the first. */
  public long last() {
    return last.orElse(0);
  }
}
