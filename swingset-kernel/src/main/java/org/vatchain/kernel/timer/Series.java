package org.vatchain.kernel.timer;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Vat;

/** The times {@code start}, {@code start + interval} and so on, which count from 1. */
public record Series(BigInteger start, BigInteger interval) {
  /** A notifier's state. Its count is undefined once it is cancelled. */
  public record Update(Timestamp value, @Nullable BigInteger updateCount) {}

  static Series from(Vat vat, Object delay, Object interval) {
    long start = Timestamp.now(vat) + Timestamp.relative(delay);
    return new Series(BigInteger.valueOf(start), BigInteger.valueOf(Timestamp.interval(interval)));
  }

  /** How many of the times have been reached. */
  long countAt(long now) {
    return now < start.longValue() ? 0 : (now - start.longValue()) / interval.longValue() + 1;
  }

  long timeAfter(long now) {
    return start.longValue() + countAt(now) * interval.longValue();
  }

  Update latestAt(long now) {
    return new Update(
        Timestamp.of(timeAfter(now) - interval.longValue()), BigInteger.valueOf(countAt(now)));
  }
}
