package org.vatchain.modules.distribution;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.modules.staking.Position;
import org.vatchain.modules.staking.Positions;

/**
 * The SDK's invariants of distribution: everyone could withdraw at once, and the account holds
 * exactly what is owed.
 */
public final class RewardsCheck {
  private RewardsCheck() {}

  public static List<String> faults(StateView state) {
    List<String> faults = new ArrayList<>();
    List<Bytes> delegations = Positions.DELEGATIONS.byId().allIds(state);
    if (!Rewards.STARTS.allIds(state).equals(delegations)) {
      return List.of("the delegations are not those whose rewards are counted");
    }
    DecCoins owed = Distribution.pool(state);
    for (Candidate validator : Candidates.all(state)) {
      Earnings earnings = Earnings.of(state, validator.operator());
      DecCoins claimed = earnings.commission();
      for (Position.Held held : Positions.DELEGATIONS.allWith(state, validator.operator())) {
        claimed = claimed.plus(Rewards.pending(state, validator, held));
      }
      if (!claimed.minus(earnings.outstanding()).isEmpty()) {
        faults.add(
            "%s owes %s, but has only %s outstanding"
                .formatted(validator.name(), claimed, earnings.outstanding()));
      }
      owed = owed.plus(earnings.outstanding());
    }
    Coins held = Bank.total(state, Bank.balancesOf(Distribution.ACCOUNT));
    if (!held.equals(owed.truncated())) {
      faults.add("the distribution account holds \"%s\", but owes \"%s\"".formatted(held, owed));
    }
    return faults;
  }
}
