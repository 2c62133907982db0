package org.vatchain.modules.staking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.math.BigInteger;
import java.util.Optional;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.proto.staking.BondStatus;
import org.vatchain.proto.staking.Description;
import org.vatchain.proto.staking.MsgCreateValidator;
import org.vatchain.proto.staking.MsgCreateValidatorResponse;
import org.vatchain.proto.staking.MsgEditValidator;
import org.vatchain.proto.staking.MsgEditValidatorResponse;

/** Creating and editing a validator. Checks come in the SDK's order, for its codes. */
record OperatorMessages(Bonds bonds) {
  private static final String UNCHANGED = "[do-not-modify]";

  /** Of the fields of a description, in their order. */
  private static final ImmutableList<Integer> BYTES_MAX = ImmutableList.of(70, 3000, 140, 140, 280);

  void addTo(Registry registry) {
    registry.message(
        MessageType.of(
                MsgCreateValidator.getDefaultInstance(),
                "cosmos-sdk/MsgCreateValidator",
                "validator_address",
                this::create)
            .signedAs(Candidate.KIND));
    registry.message(
        MessageType.of(
                MsgEditValidator.getDefaultInstance(),
                "cosmos-sdk/MsgEditValidator",
                "validator_address",
                OperatorMessages::edit)
            .signedAs(Candidate.KIND));
  }

  /** Only the known fields, each within its limit. */
  static Description checked(Description description) {
    Description.Builder known = Description.newBuilder();
    for (FieldDescriptor field : Description.getDescriptor().getFields()) {
      String text = (String) description.getField(field);
      int bytes = text.getBytes(UTF_8).length;
      int max = BYTES_MAX.get(field.getIndex());
      ErrorCode.INVALID_REQUEST.refuseIf(
          bytes > max, "invalid " + field.getName() + " length; got: " + bytes + ", max: " + max);
      known.setField(field, text);
    }
    return known.build();
  }

  private MsgCreateValidatorResponse create(MsgCreateValidator message, MessageContext context) {
    State state = context.state();
    Handover.requireOpen(state);
    StakingError.NO_KEY.refuseIf(!message.hasPubkey());
    BigInteger tokens = DelegatorMessages.tokensOf(message.getValue());
    requireSome(message.getDescription(), "description");
    requireSome(message.getCommission(), "commission");
    Terms terms =
        Terms.checked(
            message.getCommission(), context.block().timeMillis(), message.getMinSelfDelegation());
    StakingError.SELF_DELEGATION_LOW.refuseIf(tokens.compareTo(terms.minSelfDelegation()) < 0);
    Dec least = leastRate(state);
    StakingError.RATE_UNDER_MIN.refuseIf(terms.rate().isBelow(least), "the least rate is " + least);
    StakingError.OPERATOR_TAKEN.refuseIf(Candidates.find(state, context.signer()).isPresent());
    ConsensusKey key =
        StakingError.KEY_UNSUPPORTED.unlessValid(
            "pubkey", () -> ConsensusKey.fromAny(message.getPubkey()));
    StakingError.KEY_TAKEN.refuseIf(Candidates.findVoter(state, key.address().bytes()).isPresent());
    Handover.requireOwnKey(key, context);
    DelegatorMessages.requireBondDenom(state, message.getValue());

    Candidate validator =
        new Candidate(
            context.signer(),
            key,
            SharePool.EMPTY,
            terms,
            BondStatus.BOND_STATUS_UNBONDED,
            false,
            Wait.NONE);
    Candidates.add(state, validator, checked(message.getDescription()));
    bonds.hooks().forEach(hook -> hook.created(context, validator));
    bonds.bondCoins(context, context.signer(), validator, tokens);
    context
        .events()
        .emit(
            "create_validator",
            "validator",
            validator.name(),
            "amount",
            tokens + message.getValue().getDenom());
    return MsgCreateValidatorResponse.getDefaultInstance();
  }

  private static MsgEditValidatorResponse edit(MsgEditValidator message, MessageContext context) {
    State state = context.state();
    requireSome(message.getDescription(), "description");
    Optional<BigInteger> minimum = given(message.getMinSelfDelegation()).map(Terms::minimum);
    Optional<Dec> rate = given(message.getCommissionRate()).map(Dec::fromWire);
    if (rate.isPresent()) {
      Dec least = leastRate(state);
      ErrorCode.INVALID_REQUEST.refuseIf(
          !rate.get().isFraction() || rate.get().isBelow(least),
          "the commission rate must be from " + least + " to 1");
    }
    Candidate validator = Candidates.get(state, context.signer());
    Description former = Candidates.description(state, context.signer());
    Candidates.setDescription(
        state, context.signer(), checked(edited(former, message.getDescription())));
    Terms terms = validator.terms();
    if (rate.isPresent()) {
      terms = terms.withRate(rate.get(), context.block().timeMillis());
    }
    if (minimum.isPresent()) {
      terms = terms.withMinimum(minimum.get());
      StakingError.SELF_DELEGATION_LOW.refuseIf(
          minimum.get().compareTo(validator.pool().tokens()) > 0);
    }
    Candidates.update(state, validator, validator.with(terms));
    context
        .events()
        .emit(
            "edit_validator",
            "commission_rate",
            written(terms),
            "min_self_delegation",
            terms.minSelfDelegation());
    return MsgEditValidatorResponse.getDefaultInstance();
  }

  private static Description edited(Description former, Description changes) {
    Description.Builder next = changes.toBuilder();
    for (FieldDescriptor field : Description.getDescriptor().getFields()) {
      if (changes.getField(field).equals(UNCHANGED)) {
        next.setField(field, former.getField(field));
      }
    }
    return next.build();
  }

  /** The SDK's event holds the whole commission, in Go's text form of protobuf. */
  private static String written(Terms terms) {
    Timestamp time = Timestamps.fromMillis(terms.changedMillis());
    return "commission_rates:<rate:\"%s\" max_rate:\"%s\" max_change_rate:\"%s\" > update_time:<%s%s> "
        .formatted(
            terms.rate().toWire(),
            terms.maxRate().toWire(),
            terms.maxChangeRate().toWire(),
            "seconds:" + time.getSeconds() + " ",
            time.getNanos() == 0 ? "" : "nanos:" + time.getNanos() + " ");
  }

  private static Optional<String> given(String field) {
    return Optional.of(field).filter(text -> !text.isEmpty());
  }

  private static void requireSome(Message part, String name) {
    ErrorCode.INVALID_REQUEST.refuseIf(part.getAllFields().isEmpty(), "empty " + name);
  }

  private static Dec leastRate(StateView state) {
    return Dec.fromWire(StakingParams.STORED.get(state).getMinCommissionRate());
  }
}
