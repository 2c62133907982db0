package org.vatchain.modules.staking;

import com.google.protobuf.util.Timestamps;
import java.math.BigInteger;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.proto.staking.Commission;
import org.vatchain.proto.staking.CommissionRates;

/**
 * What a validator promises its delegators.
 *
 * @param rate its commission, which may rise by {@code maxChangeRate} a day, up to {@code maxRate}
 */
public record Terms(
    Dec rate, Dec maxRate, Dec maxChangeRate, long changedMillis, BigInteger minSelfDelegation) {
  private static final long DAY_MILLIS = 86_400_000;

  static Terms checked(CommissionRates rates, long nowMillis, String minSelfDelegation) {
    Dec rate = Dec.fromWire(rates.getRate());
    Dec max = Dec.fromWire(rates.getMaxRate());
    Dec change = Dec.fromWire(rates.getMaxChangeRate());
    StakingError.RATE_NEGATIVE.refuseIf(max.signum() < 0);
    StakingError.RATE_HUGE.refuseIf(max.isAbove(Dec.ONE));
    StakingError.RATE_NEGATIVE.refuseIf(rate.signum() < 0);
    StakingError.RATE_OVER_MAX.refuseIf(rate.isAbove(max));
    StakingError.CHANGE_NEGATIVE.refuseIf(change.signum() < 0);
    StakingError.CHANGE_OVER_MAX.refuseIf(change.isAbove(max));
    return new Terms(rate, max, change, nowMillis, minimum(minSelfDelegation));
  }

  static BigInteger minimum(String digits) {
    ErrorCode.INVALID_REQUEST.refuseIf(
        !digits.matches("[1-9][0-9]{0,76}"), "minimum self delegation must be a positive integer");
    return new BigInteger(digits);
  }

  Terms withRate(Dec next, long nowMillis) {
    StakingError.RATE_TOO_SOON.refuseIf(nowMillis - changedMillis < DAY_MILLIS);
    StakingError.RATE_OVER_MAX.refuseIf(next.isAbove(maxRate));
    StakingError.RATE_TOO_FAST.refuseIf(next.minus(rate).isAbove(maxChangeRate));
    return new Terms(next, maxRate, maxChangeRate, nowMillis, minSelfDelegation);
  }

  Terms withMinimum(BigInteger next) {
    StakingError.MINIMUM_DECREASED.refuseIf(next.compareTo(minSelfDelegation) <= 0);
    return new Terms(rate, maxRate, maxChangeRate, changedMillis, next);
  }

  Commission toProto() {
    return Commission.newBuilder()
        .setCommissionRates(
            CommissionRates.newBuilder()
                .setRate(rate.toWire())
                .setMaxRate(maxRate.toWire())
                .setMaxChangeRate(maxChangeRate.toWire()))
        .setUpdateTime(Timestamps.fromMillis(changedMillis))
        .build();
  }
}
