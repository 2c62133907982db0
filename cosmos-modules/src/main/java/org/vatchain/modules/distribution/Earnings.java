package org.vatchain.modules.distribution;

import java.math.BigInteger;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;

/**
 * What a validator and its delegators have earned. Its life is cut into periods, in each of which
 * its stake is constant, so a delegator's reward is one subtraction and a block touches no
 * delegator.
 *
 * @param current the delegators' part of this period's earnings
 * @param perToken what one token has earned in all the periods before
 * @param outstanding all that has not been withdrawn, commission included
 */
public record Earnings(
    long period, DecCoins current, DecCoins perToken, DecCoins commission, DecCoins outstanding) {
  /**
   * Every block rewrites these. In a store of their own, the delegators do not deepen their tree.
   */
  static final StoreKey STORE = new StoreKey("earnings", 30);

  /** By operator. */
  static final StoreMap<Earnings> BY_VALIDATOR = StoreMap.of(STORE, "/", Earnings.class);

  private static final Earnings NONE =
      new Earnings(1, DecCoins.NONE, DecCoins.NONE, DecCoins.NONE, DecCoins.NONE);

  static Earnings of(StateView state, Address operator) {
    return BY_VALIDATOR.find(state, operator.bytes()).orElse(NONE);
  }

  void store(State state, Address operator) {
    BY_VALIDATOR.put(state, operator.bytes(), this);
  }

  Earnings plus(DecCoins reward, DecCoins cut) {
    return new Earnings(
        period,
        current.plus(reward.minus(cut)),
        perToken,
        commission.plus(cut),
        outstanding.plus(reward));
  }

  /** Spreads this period's earnings over the tokens. With none, nobody can claim them. */
  Earnings nextPeriod(BigInteger tokens) {
    return tokens.signum() == 0
        ? new Earnings(period + 1, DecCoins.NONE, perToken, commission, outstanding.minus(current))
        : new Earnings(
            period + 1,
            DecCoins.NONE,
            perToken.plus(current.map(value -> value.dividedBy(tokens))),
            commission,
            outstanding);
  }

  Earnings withoutReward(DecCoins paid) {
    return new Earnings(period, current, perToken, commission, outstanding.minus(paid));
  }

  Earnings withoutCommission(DecCoins paid) {
    return new Earnings(period, current, perToken, commission.minus(paid), outstanding.minus(paid));
  }

  /** The end of the last period. */
  Rewards.Mark mark(long height) {
    return new Rewards.Mark(period - 1, height, perToken);
  }
}
