package org.vatchain.cdp;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * When a step ran, by the clock of the machine that ran it. It is for people to look at, and must
 * never decide anything.
 *
 * @param startMicros since the epoch
 */
public record Span(long startMicros, long micros) {
  /** Of a step whose saved output was returned. */
  public static final Span NONE = new Span(0, 0);

  public static long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  public static Span since(long startMicros) {
    return new Span(startMicros, Math.max(0, nowMicros() - startMicros));
  }
}
