package org.vatchain.node.dev;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.vatchain.cdp.BadInput;

/** The dev chain's time: another clock's, plus all that it has been moved by. */
final class DevClock {
  private static final Duration STEP_MAX = Duration.ofDays(3650);

  /** The last year that CometBFT's queries can name. */
  private static final Instant END = Instant.parse("3000-01-01T00:00:00Z");

  private final InstantSource source;
  private Duration offset = Duration.ZERO;

  DevClock(InstantSource source) {
    this.source = source;
  }

  Instant now() {
    return source.instant().plus(offset);
  }

  void set(Instant time) {
    offset = Duration.between(source.instant(), time);
  }

  void advance(Duration step) {
    if (step.toSeconds() < 1 || step.compareTo(STEP_MAX) > 0) {
      throw new BadInput(
          "time moves forward by 1 to %s seconds at once, not %s"
              .formatted(STEP_MAX.toSeconds(), step.toSeconds()));
    } else if (now().plus(step).isAfter(END)) {
      throw new BadInput("time cannot move past " + END);
    }
    offset = offset.plus(step);
  }
}
