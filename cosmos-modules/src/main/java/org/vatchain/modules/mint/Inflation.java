package org.vatchain.modules.mint;

import java.math.BigInteger;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.proto.mint.Params;

/**
 * How fast the supply grows.
 *
 * @param rate a year
 * @param annualProvisions the coins that a year would bring at that rate
 */
public record Inflation(Dec rate, Dec annualProvisions) {
  static final Inflation FIRST = new Inflation(Dec.parse("0.13"), Dec.ZERO);
  static final Inflation NONE = new Inflation(Dec.ZERO, Dec.ZERO);

  /** One block on. The rate rises while too little is bonded, and falls while too much is. */
  Inflation next(Params params, Dec bondedRatio, BigInteger supply) {
    Dec change =
        Dec.ONE
            .minus(bondedRatio.dividedBy(Dec.fromWire(params.getGoalBonded())))
            .times(Dec.fromWire(params.getInflationRateChange()))
            .dividedBy(Dec.of(params.getBlocksPerYear()));
    Dec next =
        rate.plus(change)
            .min(Dec.fromWire(params.getInflationMax()))
            .max(Dec.fromWire(params.getInflationMin()));
    return new Inflation(next, next.times(supply));
  }

  BigInteger perBlock(Params params) {
    return annualProvisions.dividedBy(BigInteger.valueOf(params.getBlocksPerYear())).truncated();
  }
}
