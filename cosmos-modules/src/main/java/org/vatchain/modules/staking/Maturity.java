package org.vatchain.modules.staking;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.staking.BondStatus;

/** Settles the unbondings and redelegations whose time is up. */
record Maturity(Bonds bonds) {
  void settle(Context context) {
    State state = context.state();
    for (Waits.Pending ended : Waits.VALIDATORS.takeEnded(context)) {
      Candidates.find(state, ended.validator())
          .filter(
              validator -> !validator.isBonded() && validator.unbonding().equals(ended.period()))
          .ifPresent(validator -> release(context, validator));
    }
    for (Waits.Pending ended : Waits.UNBONDINGS.takeEnded(context)) {
      Positions.UNBONDINGS
          .byId()
          .find(state, ended.subject())
          .ifPresent(each -> payBack(context, each));
    }
    for (Waits.Pending ended : Waits.REDELEGATIONS.takeEnded(context)) {
      Positions.REDELEGATIONS
          .byId()
          .find(state, ended.subject())
          .ifPresent(each -> forget(context, each));
    }
  }

  private void release(Context context, Candidate validator) {
    Candidate unbonded = validator.with(BondStatus.BOND_STATUS_UNBONDED);
    bonds.removeIfAbandoned(context, Candidates.update(context.state(), validator, unbonded));
  }

  private void payBack(Context context, Position.Leaving leaving) {
    Coins paid = Coins.NONE;
    List<Position.Leaving.Entry> left = new ArrayList<>();
    for (Position.Leaving.Entry entry : leaving.entries()) {
      if (!entry.period().isOver(context.block())) {
        left.add(entry);
      } else if (entry.balance().signum() > 0) {
        Coins coins = StakingParams.coins(context.state(), entry.balance());
        bonds.bank().moveStake(context, Vault.NOT_BONDED.address(), leaving.delegator(), coins);
        paid = paid.plus(coins);
      }
    }
    Positions.UNBONDINGS.update(context.state(), leaving, leaving.with(left));
    context
        .events()
        .emit(
            "complete_unbonding",
            "amount",
            paid,
            "validator",
            leaving.validator().toString(Candidate.KIND),
            "delegator",
            leaving.delegator());
  }

  private static void forget(Context context, Position.Moved moved) {
    BigInteger tokens = BigInteger.ZERO;
    List<Position.Moved.Hop> left = new ArrayList<>();
    for (Position.Moved.Hop entry : moved.entries()) {
      if (entry.period().isOver(context.block())) {
        tokens = tokens.add(entry.initial());
      } else {
        left.add(entry);
      }
    }
    Positions.REDELEGATIONS.update(context.state(), moved, moved.with(left));
    context
        .events()
        .emit(
            "complete_redelegation",
            "amount",
            StakingParams.coins(context.state(), tokens),
            "delegator",
            moved.delegator(),
            "source_validator",
            moved.validator().toString(Candidate.KIND),
            "destination_validator",
            moved.destination().toString(Candidate.KIND));
  }
}
