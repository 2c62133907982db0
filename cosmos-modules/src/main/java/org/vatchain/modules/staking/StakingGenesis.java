package org.vatchain.modules.staking;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.proto.staking.BondStatus;
import org.vatchain.proto.staking.Commission;
import org.vatchain.proto.staking.Delegation;
import org.vatchain.proto.staking.GenesisState;
import org.vatchain.proto.staking.Redelegation;
import org.vatchain.proto.staking.RedelegationEntry;
import org.vatchain.proto.staking.UnbondingDelegation;
import org.vatchain.proto.staking.UnbondingDelegationEntry;
import org.vatchain.proto.staking.Validator;

/** Staking's part of a genesis, in the SDK's form. Powers are worked out afresh from the tokens. */
record StakingGenesis(Context context, List<StakingHooks> hooks) {
  static boolean isStatus(BondStatus status) {
    return status != BondStatus.BOND_STATUS_UNSPECIFIED && status != BondStatus.UNRECOGNIZED;
  }

  static GenesisState export(StateView state) {
    GenesisState.Builder genesis =
        GenesisState.newBuilder().setParams(StakingParams.STORED.get(state)).setExported(true);
    long totalPower = 0;
    for (Candidate validator : Candidates.all(state)) {
      genesis.addValidators(Candidates.describe(state, validator));
      if (validator.isBonded()) {
        long power = validator.pool().power();
        genesis.addLastValidatorPowersBuilder().setAddress(validator.name()).setPower(power);
        totalPower += power;
      }
    }
    Positions.DELEGATIONS.byId().all(state).forEach(each -> genesis.addDelegations(each.toProto()));
    Positions.UNBONDINGS
        .byId()
        .all(state)
        .forEach(each -> genesis.addUnbondingDelegations(each.toProto()));
    Positions.REDELEGATIONS
        .byId()
        .all(state)
        .forEach(each -> genesis.addRedelegations(each.toProto()));
    return genesis.setLastTotalPower(Long.toString(totalPower)).build();
  }

  /** In one that was exported, the other modules bring their own records of all this. */
  void load(GenesisState genesis) {
    List<StakingHooks> told = genesis.getExported() ? List.of() : hooks;
    for (Validator given : genesis.getValidatorsList()) {
      Candidate validator = Fields.within(given.getOperatorAddress(), () -> add(given));
      told.forEach(hook -> hook.created(context, validator));
      if (validator.isBonded()) {
        told.forEach(hook -> hook.bonded(context, validator));
      }
    }
    genesis.getDelegationsList().forEach(delegation -> add(delegation, told));
    genesis.getUnbondingDelegationsList().forEach(this::add);
    genesis.getRedelegationsList().forEach(this::add);
  }

  private Candidate add(Validator given) {
    State state = context.state();
    Address operator = Candidate.parseOperator(given.getOperatorAddress());
    ConsensusKey key = ConsensusKey.fromAny(given.getConsensusPubkey());
    StakingError.OPERATOR_TAKEN.refuseIf(Candidates.find(state, operator).isPresent());
    StakingError.KEY_TAKEN.refuseIf(Candidates.findVoter(state, key.address().bytes()).isPresent());
    SharePool pool =
        new SharePool(
            Coins.parseAmount(given.getTokens()), Dec.fromWire(given.getDelegatorShares()));
    if (!isStatus(given.getStatus())) {
      throw new BadInput("the status is missing");
    } else if (pool.tokens().compareTo(SharePool.TOKENS_MAX) > 0) {
      throw new BadInput("a validator has at most 10^21 tokens");
    }
    Commission commission = given.getCommission();
    Terms terms =
        Terms.checked(
            commission.getCommissionRates(),
            Timestamps.toMillis(commission.getUpdateTime()),
            given.getMinSelfDelegation());
    Wait unbonding =
        given.getStatus() == BondStatus.BOND_STATUS_UNBONDING
            ? begin(
                Waits.VALIDATORS,
                operator,
                operator.bytes(),
                given.getUnbondingHeight(),
                given.getUnbondingTime())
            : new Wait(
                0, given.getUnbondingHeight(), Timestamps.toMillis(given.getUnbondingTime()));
    Candidate validator =
        new Candidate(operator, key, pool, terms, given.getStatus(), given.getJailed(), unbonding);
    Candidates.add(state, validator, OperatorMessages.checked(given.getDescription()));
    Handover.open(state);
    return validator;
  }

  private void add(Delegation given, List<StakingHooks> told) {
    Candidate validator =
        Candidates.get(context.state(), Candidate.parseOperator(given.getValidatorAddress()));
    Address delegator = Address.parse(given.getDelegatorAddress());
    Position.Held none = new Position.Held(delegator, validator.operator(), Dec.ZERO);
    Position.Held held =
        new Position.Held(delegator, validator.operator(), Dec.fromWire(given.getShares()));
    if (held.shares().signum() <= 0 || held.shares().isAbove(validator.pool().shares())) {
      throw new BadInput(
          delegator + " cannot hold " + held.shares() + " shares of " + validator.name());
    }
    told.forEach(hook -> hook.beforeChange(context, validator, none));
    insert(Positions.DELEGATIONS, none, held);
    told.forEach(hook -> hook.afterChange(context, validator, held));
  }

  private void add(UnbondingDelegation given) {
    Position.Leaving none =
        new Position.Leaving(
            Address.parse(given.getDelegatorAddress()),
            Candidate.parseOperator(given.getValidatorAddress()),
            List.of());
    List<Position.Leaving.Entry> entries = new ArrayList<>();
    for (UnbondingDelegationEntry entry : given.getEntriesList()) {
      entries.add(
          new Position.Leaving.Entry(
              begin(
                  Waits.UNBONDINGS,
                  none.validator(),
                  none.id(),
                  entry.getCreationHeight(),
                  entry.getCompletionTime()),
              Coins.parseAmount(entry.getInitialBalance()),
              Coins.parseAmount(entry.getBalance())));
    }
    insert(Positions.UNBONDINGS, none, none.with(entries));
  }

  private void add(Redelegation given) {
    Position.Moved none =
        new Position.Moved(
            Address.parse(given.getDelegatorAddress()),
            Candidate.parseOperator(given.getValidatorSrcAddress()),
            Candidate.parseOperator(given.getValidatorDstAddress()),
            List.of());
    StakingError.SELF_REDELEGATION.refuseIf(none.validator().equals(none.destination()));
    List<Position.Moved.Hop> entries = new ArrayList<>();
    for (RedelegationEntry entry : given.getEntriesList()) {
      entries.add(
          new Position.Moved.Hop(
              begin(
                  Waits.REDELEGATIONS,
                  none.validator(),
                  none.id(),
                  entry.getCreationHeight(),
                  entry.getCompletionTime()),
              Coins.parseAmount(entry.getInitialBalance()),
              Dec.fromWire(entry.getSharesDst())));
    }
    insert(Positions.REDELEGATIONS, none, none.with(entries));
  }

  private <P extends Position> void insert(Positions<P> positions, P none, P given) {
    if (positions.byId().find(context.state(), given.id()).isPresent()) {
      throw new BadInput(given.delegator() + " is listed twice with one validator");
    }
    positions.update(context.state(), none, given);
    Handover.open(context.state());
  }

  private Wait begin(Waits waits, Address validator, Bytes subject, long height, Timestamp end) {
    if (height < 0 || end.getSeconds() < 0) {
      throw new BadInput("an unbonding's height and time cannot be negative");
    }
    return waits.begin(context.state(), validator, subject, height, Timestamps.toMillis(end));
  }
}
