package org.vatchain.modules.staking;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.Validators;
import org.vatchain.modules.bank.Bank;

/** What other modules may ask of staking, and have it do. */
public final class Staking implements Electorate {
  final Bonds bonds;

  public Staking(Bank bank, List<StakingHooks> hooks) {
    bonds = new Bonds(bank, hooks);
  }

  /** Reads a validator's address in a message. */
  public static Address operatorIn(String text) {
    return ErrorCode.INVALID_ADDRESS.unlessValid(
        "invalid validator address", () -> Candidate.parseOperator(text));
  }

  public static String denom(StateView state) {
    return StakingParams.denom(state);
  }

  @Override
  public boolean isStaked(StateView state) {
    return Validators.areChosenByStake(state);
  }

  @Override
  public List<Bonded> bondedValidators(StateView state) {
    return Candidates.bonded(state).stream()
        .limit(StakingParams.STORED.get(state).getMaxValidators())
        .map(each -> new Bonded(each.operator(), each.pool().tokens(), each.pool().shares()))
        .toList();
  }

  @Override
  public List<Stake> stakesOf(StateView state, Address delegator, int limit) {
    StoreMap<Position.Held> own = Positions.DELEGATIONS.ofDelegator(delegator);
    return own.ids(state, limit).stream()
        .map(id -> own.get(state, id))
        .map(held -> new Stake(held.validator(), held.shares()))
        .toList();
  }

  @Override
  public Optional<Stake> stakeWith(StateView state, Address delegator, Address validator) {
    return Positions.DELEGATIONS
        .find(state, delegator, validator)
        .map(held -> new Stake(validator, held.shares()));
  }

  @Override
  public BigInteger totalBonded(StateView state) {
    return Vault.BONDED.balance(state);
  }

  /**
   * Burns a fraction of the stake that gave a validator its power at a height.
   *
   * @return what the validator's own pool lost
   */
  public BigInteger slash(
      Context context, Candidate validator, long height, long power, Dec fraction) {
    return new Slash(bonds, context, height, fraction).apply(validator, power);
  }

  /** The set follows as the block ends. */
  public void setJailed(State state, Address operator, boolean jailed) {
    Candidate validator = Candidates.get(state, operator);
    Candidates.update(state, validator, validator.withJailed(jailed));
  }

  /** Lets the genesis's transactions create validators. */
  public void open(State state) {
    Handover.open(state);
  }

  /** A genesis in which stake has been put up starts with the validators that it chooses. */
  public void endGenesis(Context context) {
    State state = context.state();
    if (Handover.isOpen(state)) {
      if (Election.winners(state).isEmpty()) {
        throw new BadInput(
            "no validator has the "
                + StakingParams.coins(state, SharePool.TOKENS_PER_POWER)
                + " that one vote takes");
      }
      Validators.leaveToStake(state);
      new Election(bonds).hold(context);
      Validators.endGenesis(context);
    }
  }
}
