package org.vatchain.cosmos.light;

import com.google.common.math.LongMath;
import java.math.BigInteger;
import org.vatchain.cdp.BadInput;

/** A share of the validators' power, from a third to all of it, that their votes must exceed. */
public record TrustLevel(long numerator, long denominator) {
  /** While faulty validators have no more, one of those who voted is honest. */
  public static final TrustLevel ONE_THIRD = new TrustLevel(1, 3);

  /** What decides a block. */
  static final TrustLevel TWO_THIRDS = new TrustLevel(2, 3);

  public TrustLevel {
    if (denominator < 1
        || numerator > denominator
        || LongMath.saturatedMultiply(numerator, 3) < denominator) {
      throw new BadInput("a trust level is from 1/3 to 1, not " + numerator + "/" + denominator);
    }
  }

  /** The most power that is not enough. */
  long of(long totalPower) {
    return BigInteger.valueOf(totalPower)
        .multiply(BigInteger.valueOf(numerator))
        .divide(BigInteger.valueOf(denominator))
        .longValueExact();
  }
}
