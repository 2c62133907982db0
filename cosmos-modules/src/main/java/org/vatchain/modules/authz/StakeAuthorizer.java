package org.vatchain.modules.authz;

import com.google.common.base.Ascii;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.staking.MsgBeginRedelegate;
import org.vatchain.proto.staking.MsgCancelUnbondingDelegation;
import org.vatchain.proto.staking.MsgDelegate;
import org.vatchain.proto.staking.MsgUndelegate;
import org.vatchain.proto.staking.StakeAuthorization;

/** One kind of staking message, perhaps up to a total, and with some validators or all but some. */
final class StakeAuthorizer implements Authorizer<StakeAuthorization> {
  /** The validator that a message's stake goes to or, if it goes to none, comes from. */
  private record Move(String validator, Coin amount) {}

  @Override
  public StakeAuthorization prototype() {
    return StakeAuthorization.getDefaultInstance();
  }

  @Override
  public String messageUrl(StakeAuthorization authorization) {
    if (authorization.hasMaxTokens()) {
      AuthzErrors.NEGATIVE_TOKENS.unlessValid(
          "max_tokens", () -> Coins.fromProto(List.of(authorization.getMaxTokens())));
    }
    return MessageType.urlOf(
        switch (authorization.getAuthorizationType()) {
          case AUTHORIZATION_TYPE_DELEGATE -> MsgDelegate.getDefaultInstance();
          case AUTHORIZATION_TYPE_UNDELEGATE -> MsgUndelegate.getDefaultInstance();
          case AUTHORIZATION_TYPE_REDELEGATE -> MsgBeginRedelegate.getDefaultInstance();
          case AUTHORIZATION_TYPE_CANCEL_UNBONDING_DELEGATION ->
              MsgCancelUnbondingDelegation.getDefaultInstance();
          case AUTHORIZATION_TYPE_UNSPECIFIED, UNRECOGNIZED ->
              throw AuthzErrors.UNKNOWN_TYPE.because("");
        });
  }

  @Override
  public Optional<StakeAuthorization> spend(StakeAuthorization authorization, Message message) {
    Move move = moveOf(message);
    List<String> allowed = authorization.getAllowList().getAddressList();
    // An address may be written in capitals too, which must not get it past the list.
    Predicate<String> isMoves = listed -> Ascii.equalsIgnoreCase(listed, move.validator);
    if (authorization.getDenyList().getAddressList().stream().anyMatch(isMoves)
        || (!allowed.isEmpty() && allowed.stream().noneMatch(isMoves))) {
      throw ErrorCode.UNAUTHORIZED.because(
          "cannot delegate/undelegate to " + Text.escape(move.validator) + " validator");
    } else if (!authorization.hasMaxTokens()) {
      return Optional.of(authorization);
    }
    return SendAuthorizer.remainder(List.of(authorization.getMaxTokens()), List.of(move.amount))
        .stream()
        .findFirst()
        .map(left -> authorization.toBuilder().setMaxTokens(left).build());
  }

  private static Move moveOf(Message message) {
    if (message instanceof MsgDelegate delegate) {
      return new Move(delegate.getValidatorAddress(), delegate.getAmount());
    } else if (message instanceof MsgUndelegate undelegate) {
      return new Move(undelegate.getValidatorAddress(), undelegate.getAmount());
    } else if (message instanceof MsgBeginRedelegate redelegate) {
      return new Move(redelegate.getValidatorDstAddress(), redelegate.getAmount());
    }
    MsgCancelUnbondingDelegation cancel = (MsgCancelUnbondingDelegation) message;
    return new Move(cancel.getValidatorAddress(), cancel.getAmount());
  }
}
