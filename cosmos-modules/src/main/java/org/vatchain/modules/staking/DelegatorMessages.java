package org.vatchain.modules.staking;

import com.google.common.collect.Iterables;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.staking.MsgBeginRedelegate;
import org.vatchain.proto.staking.MsgBeginRedelegateResponse;
import org.vatchain.proto.staking.MsgCancelUnbondingDelegation;
import org.vatchain.proto.staking.MsgCancelUnbondingDelegationResponse;
import org.vatchain.proto.staking.MsgDelegate;
import org.vatchain.proto.staking.MsgDelegateResponse;
import org.vatchain.proto.staking.MsgUndelegate;
import org.vatchain.proto.staking.MsgUndelegateResponse;

/** Delegating, undelegating and redelegating. Checks come in the SDK's order, for its codes. */
record DelegatorMessages(Bonds bonds) {
  /** The SDK's time for a redelegation that has nothing to wait for: the start of year 1. */
  private static final Timestamp AT_ONCE = Timestamps.MIN_VALUE;

  private static final String SIGNER = "delegator_address";

  void addTo(Registry registry) {
    registry.message(
        MessageType.of(
            MsgDelegate.getDefaultInstance(), "cosmos-sdk/MsgDelegate", SIGNER, this::delegate));
    registry.message(
        MessageType.of(
            MsgUndelegate.getDefaultInstance(),
            "cosmos-sdk/MsgUndelegate",
            SIGNER,
            this::undelegate));
    registry.message(
        MessageType.of(
            MsgBeginRedelegate.getDefaultInstance(),
            "cosmos-sdk/MsgBeginRedelegate",
            SIGNER,
            this::redelegate));
    registry.message(
        MessageType.of(
            MsgCancelUnbondingDelegation.getDefaultInstance(),
            "cosmos-sdk/MsgCancelUnbondingDelegation",
            SIGNER,
            this::cancelUnbonding));
  }

  /** How events write a time: to the second. */
  static String written(Timestamp time) {
    return Timestamps.toString(Timestamps.fromSeconds(time.getSeconds()));
  }

  static BigInteger tokensOf(Coin coin) {
    return ErrorCode.INVALID_REQUEST
        .unlessValid("invalid amount", () -> Coins.fromProto(List.of(coin)))
        .amountOf(coin.getDenom());
  }

  static void requireBondDenom(StateView state, Coin coin) {
    String denom = StakingParams.denom(state);
    ErrorCode.INVALID_REQUEST.refuseIf(
        !coin.getDenom().equals(denom),
        "invalid coin denomination: got " + coin.getDenom() + ", expected " + denom);
  }

  private MsgDelegateResponse delegate(MsgDelegate message, MessageContext context) {
    Address operator = Staking.operatorIn(message.getValidatorAddress());
    BigInteger tokens = tokensOf(message.getAmount());
    Handover.requireOpen(context.state());
    Candidate validator = Candidates.get(context.state(), operator);
    requireBondDenom(context.state(), message.getAmount());
    Dec shares = bonds.bondCoins(context, context.signer(), validator, tokens);
    context
        .events()
        .emit(
            "delegate",
            "validator",
            validator.name(),
            "delegator",
            context.signer(),
            "amount",
            tokens + message.getAmount().getDenom(),
            "new_shares",
            shares);
    return MsgDelegateResponse.getDefaultInstance();
  }

  private MsgUndelegateResponse undelegate(MsgUndelegate message, MessageContext context) {
    State state = context.state();
    Claim claim = claim(context, message.getValidatorAddress(), message.getAmount());
    Candidate validator = claim.validator;
    Position.Leaving before = leaving(context, validator);
    StakingError.TOO_MANY_UNBONDINGS.refuseIf(isFull(state, before.entries()));
    BigInteger tokens = bonds.unbond(context, claim.delegation, validator, claim.shares);
    bonds.move(context, validator.vault(), Vault.NOT_BONDED, tokens);

    long height = context.block().height();
    long endMillis = StakingParams.unbondedAtMillis(context);
    Wait period =
        Waits.UNBONDINGS.begin(state, validator.operator(), before.id(), height, endMillis);
    List<Position.Leaving.Entry> entries = new ArrayList<>(before.entries());
    int twin =
        Iterables.indexOf(
            entries,
            each -> each.period().height() == height && each.period().endMillis() == endMillis);
    if (twin < 0) {
      entries.add(new Position.Leaving.Entry(period, tokens, tokens));
    } else {
      entries.set(twin, changedBy(entries.get(twin), tokens));
    }
    Positions.UNBONDINGS.update(state, before, before.with(entries));

    String denom = message.getAmount().getDenom();
    context
        .events()
        .emit(
            "unbond",
            "validator",
            validator.name(),
            "delegator",
            context.signer(),
            "amount",
            tokens + denom,
            "completion_time",
            written(period.end()));
    return MsgUndelegateResponse.newBuilder()
        .setCompletionTime(period.end())
        .setAmount(Coins.coin(denom, tokens))
        .build();
  }

  private MsgBeginRedelegateResponse redelegate(
      MsgBeginRedelegate message, MessageContext context) {
    State state = context.state();
    Address to = Staking.operatorIn(message.getValidatorDstAddress());
    Claim claim = claim(context, message.getValidatorSrcAddress(), message.getAmount());
    Address from = claim.validator.operator();
    StakingError.SELF_REDELEGATION.refuseIf(from.equals(to));
    Candidate destination =
        Candidates.find(state, to).orElseThrow(() -> StakingError.NO_DESTINATION.because(""));
    StakingError.TRANSITIVE_REDELEGATION.refuseIf(
        Positions.REDELEGATIONS.ofDelegator(context.signer()).all(state).stream()
            .anyMatch(earlier -> earlier.destination().equals(from)));
    Position.Moved before =
        Positions.REDELEGATIONS.orEmpty(
            state, new Position.Moved(context.signer(), from, to, List.of()));
    StakingError.TOO_MANY_REDELEGATIONS.refuseIf(isFull(state, before.entries()));
    BigInteger tokens = bonds.unbond(context, claim.delegation, claim.validator, claim.shares);
    StakingError.TINY_REDELEGATION.refuseIf(tokens.signum() == 0);
    Dec shares =
        bonds.rebond(context, context.signer(), destination, tokens, claim.validator.vault());

    // As in the SDK, the last shares of an unbonded validator can only be undelegated.
    Candidate source = Candidates.get(state, from);
    Timestamp end = AT_ONCE;
    if (!source.isUnbonded()) {
      long height = source.isBonded() ? context.block().height() : source.unbonding().height();
      long endMillis =
          source.isBonded()
              ? StakingParams.unbondedAtMillis(context)
              : source.unbonding().endMillis();
      Wait period = Waits.REDELEGATIONS.begin(state, from, before.id(), height, endMillis);
      List<Position.Moved.Hop> entries = new ArrayList<>(before.entries());
      entries.add(new Position.Moved.Hop(period, tokens, shares));
      Positions.REDELEGATIONS.update(state, before, before.with(entries));
      end = period.end();
    }
    context
        .events()
        .emit(
            "redelegate",
            "source_validator",
            source.name(),
            "destination_validator",
            destination.name(),
            "amount",
            Coins.written(List.of(message.getAmount())),
            "completion_time",
            written(end));
    return MsgBeginRedelegateResponse.newBuilder().setCompletionTime(end).build();
  }

  private MsgCancelUnbondingDelegationResponse cancelUnbonding(
      MsgCancelUnbondingDelegation message, MessageContext context) {
    State state = context.state();
    Address operator = Staking.operatorIn(message.getValidatorAddress());
    BigInteger tokens = tokensOf(message.getAmount());
    long height = message.getCreationHeight();
    ErrorCode.INVALID_REQUEST.refuseIf(height <= 0, "invalid height");
    requireBondDenom(state, message.getAmount());
    Candidate validator = Candidates.get(state, operator);
    StakingError.WORTHLESS_SHARES.refuseIf(validator.pool().isWipedOut());
    StakingError.JAILED.refuseIf(validator.jailed());
    Position.Leaving before = leaving(context, validator);
    ErrorCode.UNDEFINED.refuseIf(
        before.entries().isEmpty(), "nothing is unbonding from that validator");
    List<Position.Leaving.Entry> entries = new ArrayList<>(before.entries());
    int index = Iterables.indexOf(entries, each -> each.period().height() == height);
    ErrorCode.NOT_FOUND.refuseIf(index < 0, "no unbonding began at height " + height);
    Position.Leaving.Entry rest = changedBy(entries.get(index), tokens.negate());
    ErrorCode.INVALID_REQUEST.refuseIf(rest.balance().signum() < 0, "less than that is unbonding");
    ErrorCode.INVALID_REQUEST.refuseIf(
        rest.period().endMillis() < context.block().timeMillis(), "the unbonding is over");

    bonds.rebond(context, context.signer(), validator, tokens, Vault.NOT_BONDED);
    if (rest.balance().signum() == 0) {
      entries.remove(index);
    } else {
      entries.set(index, rest);
    }
    Positions.UNBONDINGS.update(state, before, before.with(entries));
    context
        .events()
        .emit(
            "cancel_unbonding_delegation",
            "amount",
            tokens + message.getAmount().getDenom(),
            "validator",
            validator.name(),
            "delegator",
            context.signer(),
            "creation_height",
            height);
    return MsgCancelUnbondingDelegationResponse.getDefaultInstance();
  }

  /** The part of the signer's delegation that is worth an amount. */
  private record Claim(Candidate validator, Position.Held delegation, Dec shares) {}

  private static Claim claim(MessageContext context, String validatorText, Coin amount) {
    Address operator = Staking.operatorIn(validatorText);
    BigInteger tokens = tokensOf(amount);
    Candidate validator = Candidates.get(context.state(), operator);
    Position.Held delegation = Positions.delegation(context.state(), context.signer(), operator);
    StakingError.TOO_FEW_SHARES.refuseIf(validator.pool().isWipedOut());
    Dec shares = validator.pool().sharesFor(tokens);
    ErrorCode.INVALID_REQUEST.refuseIf(
        shares.isAbove(delegation.shares()),
        "invalid shares amount: the delegation is worth less than " + tokens);
    requireBondDenom(context.state(), amount);
    return new Claim(validator, delegation, shares);
  }

  private static Position.Leaving leaving(MessageContext context, Candidate validator) {
    return Positions.UNBONDINGS.orEmpty(
        context.state(), new Position.Leaving(context.signer(), validator.operator(), List.of()));
  }

  private static Position.Leaving.Entry changedBy(Position.Leaving.Entry entry, BigInteger tokens) {
    return new Position.Leaving.Entry(
        entry.period(), entry.initial().add(tokens), entry.balance().add(tokens));
  }

  private static boolean isFull(StateView state, List<?> entries) {
    return entries.size() >= StakingParams.STORED.get(state).getMaxEntries();
  }
}
