package org.vatchain.kernel.timer;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Vat;

/** The times {@code start}, {@code start + interval} and so on, which count from 1. */
public record Series(BigInteger start, BigInteger interval) {
  /** A notifier's state. Its count is undefined once it is cancelled. */
  public record Update(Timestamp value, @Nullable BigInteger updateCount) {}

  /**
   * The series that begins after {@code delay}.
   *
   * @param ifZero why an interval of zero is refused, which on Agoric differs by method
   */
  static Series from(Vat vat, Object delay, Object interval, String ifZero) {
    BigInteger start = Timestamp.now(vat).add(Timestamp.relative(delay));
    BigInteger seconds = Timestamp.relative(interval);
    Refusal.unless(seconds.signum() > 0, ifZero);
    return new Series(start, seconds);
  }

  /** How many of the times have been reached. */
  BigInteger countAt(BigInteger now) {
    return now.compareTo(start) < 0
        ? BigInteger.ZERO
        : now.subtract(start).divide(interval).add(BigInteger.ONE);
  }

  BigInteger timeAfter(BigInteger now) {
    return start.add(countAt(now).multiply(interval));
  }

  Update latestAt(BigInteger now) {
    return new Update(Timestamp.of(timeAfter(now).subtract(interval)), countAt(now));
  }
}
