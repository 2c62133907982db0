package org.vatchain.kernel.timer;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import org.vatchain.kernel.timer.TimerVat.TimerBrand;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Vat;

/** A time in seconds, in the form that Agoric's contracts expect. */
public record Timestamp(BigInteger absValue, TimerBrand timerBrand) {
  /** So that no sum of two times overflows. */
  private static final int BITS_MAX = 61;

  static Timestamp of(long seconds) {
    return new Timestamp(BigInteger.valueOf(seconds), new TimerBrand());
  }

  static long now(Vat vat) {
    return vat.now().getEpochSecond();
  }

  /** Reads a time: a bigint, a whole number, or a record with this timer's brand. */
  static long absolute(Object time) {
    return seconds(time, "absValue");
  }

  /** Reads a span of time, in the same forms. */
  static long relative(Object span) {
    return seconds(span, "relValue");
  }

  static long interval(Object span) {
    long seconds = relative(span);
    Refusal.unless(seconds > 0, "interval must be positive");
    return seconds;
  }

  private static long seconds(Object time, String field) {
    Object value = time;
    if (time instanceof Map<?, ?> record) {
      Refusal.unless(record.get("timerBrand") instanceof TimerBrand, "TimerBrands must match");
      value = record.get(field);
    }
    if (value instanceof BigDecimal number && number.scale() == 0) {
      value = number.toBigInteger();
    }
    if (value instanceof BigInteger seconds
        && seconds.signum() >= 0
        && seconds.bitLength() <= BITS_MAX) {
      return seconds.longValue();
    }
    throw new Refusal("a time must be a natural number below 2^" + BITS_MAX);
  }
}
