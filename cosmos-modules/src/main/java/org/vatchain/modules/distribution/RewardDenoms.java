package org.vatchain.modules.distribution;

import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.modules.staking.Staking;

/**
 * The denominations in which validators are paid: the staked coin, and the first few others that
 * come. Every block rewrites each validator's amounts of them all, so there must be a limit.
 */
final class RewardDenoms {
  static final int OTHERS_MAX = 32;

  private static final StoreMap<Boolean> OTHERS =
      StoreMap.of(Rewards.STORE, "denom/", Boolean.class);

  private RewardDenoms() {}

  /** The part of the coins that can be a reward. */
  static Coins admit(State state, Coins coins) {
    String staked = Staking.denom(state);
    Coins admitted = Coins.NONE;
    for (String denom : coins.amounts().keySet()) {
      if (denom.equals(staked) || admit(state, Bytes.of(denom))) {
        admitted = admitted.plus(Coins.of(denom, coins.amountOf(denom)));
      }
    }
    return admitted;
  }

  private static boolean admit(State state, Bytes denom) {
    if (OTHERS.find(state, denom).isEmpty()) {
      if (OTHERS.ids(state, OTHERS_MAX).size() == OTHERS_MAX) {
        return false;
      }
      OTHERS.put(state, denom, true);
    }
    return true;
  }
}
