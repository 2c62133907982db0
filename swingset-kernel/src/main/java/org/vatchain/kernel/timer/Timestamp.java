package org.vatchain.kernel.timer;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import org.vatchain.kernel.timer.TimerVat.TimerBrand;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Vat;

/** A time in seconds, in the form that Agoric's contracts expect. */
public record Timestamp(BigInteger absValue, TimerBrand timerBrand) {
  /** Past any number, and far below the largest bigint that a vat can read back. */
  private static final int BITS_MAX = 1024;

  static Timestamp of(BigInteger seconds) {
    return new Timestamp(seconds, new TimerBrand());
  }

  static BigInteger now(Vat vat) {
    return BigInteger.valueOf(vat.now().getEpochSecond());
  }

  /** Reads a time: a bigint, a whole number, or a record with this timer's brand. */
  static BigInteger absolute(Object time) {
    return seconds(time, "absValue");
  }

  /** Reads a span of time, in the same forms. */
  static BigInteger relative(Object span) {
    return seconds(span, "relValue");
  }

  private static BigInteger seconds(Object time, String field) {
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
      return seconds;
    }
    throw new Refusal("a time must be a natural number below 2^" + BITS_MAX);
  }
}
