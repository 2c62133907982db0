package org.vatchain.modules.gov;

import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Electorate;
import org.vatchain.modules.staking.Position;
import org.vatchain.modules.staking.StakingHooks;

/** Notes a voter's stake before it changes during a count, so that moving it gains nothing. */
public final class ClosingStakes implements StakingHooks {
  @Override
  public void beforeChange(Context context, Candidate validator, Position.Held delegation) {
    State state = context.state();
    Bytes operator = validator.operator().lengthPrefixed();
    for (BallotBox box : BallotBox.beingCounted(state)) {
      StoreMap<Electorate.Stake> noted = box.closingStakes(delegation.delegator());
      if (box.votes().find(state, delegation.delegator().lengthPrefixed()).isPresent()
          && noted.find(state, operator).isEmpty()) {
        noted.put(state, operator, new Electorate.Stake(validator.operator(), delegation.shares()));
      }
    }
  }
}
