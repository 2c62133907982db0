package org.vatchain.modules.authz;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.bank.SendAuthorization;
import org.vatchain.proto.base.Coin;

/** Sends up to a total, perhaps only to some addresses. */
public final class SendAuthorizer implements Authorizer<SendAuthorization> {
  private static final ErrorCode DUPLICATE = new ErrorCode("bank", 8, "duplicate entry");

  /** What is left of a limit after some coins. */
  public static List<Coin> remainder(List<Coin> limit, List<Coin> spent) {
    Coins coins = ErrorCode.INVALID_COINS.unlessValid("amount", () -> Coins.fromProto(spent));
    Coins allowed = Coins.fromProto(limit);
    if (!allowed.covers(coins)) {
      throw ErrorCode.INSUFFICIENT_FUNDS.because("requested amount is more than spend limit");
    }
    return allowed.minus(coins).toProto();
  }

  @Override
  public SendAuthorization prototype() {
    return SendAuthorization.getDefaultInstance();
  }

  @Override
  public String messageUrl(SendAuthorization authorization) {
    Coins limit =
        ErrorCode.INVALID_COINS.unlessValid(
            "spend limit", () -> Coins.fromProto(authorization.getSpendLimitList()));
    if (limit.isEmpty()) {
      throw ErrorCode.INVALID_COINS.because("spend limit cannot be nil");
    } else if (authorization.getAllowListList().stream().distinct().count()
        < authorization.getAllowListCount()) {
      throw DUPLICATE.because("");
    }
    return MessageType.urlOf(MsgSend.getDefaultInstance());
  }

  @Override
  public Optional<SendAuthorization> spend(SendAuthorization authorization, Message message) {
    MsgSend send = (MsgSend) message;
    List<Coin> left = remainder(authorization.getSpendLimitList(), send.getAmountList());
    List<String> allowed = authorization.getAllowListList();
    if (!allowed.isEmpty() && !allowed.contains(send.getToAddress())) {
      throw ErrorCode.UNAUTHORIZED.because(
          "cannot send to " + Text.escape(send.getToAddress()) + " address");
    }
    return left.isEmpty()
        ? Optional.empty()
        : Optional.of(authorization.toBuilder().clearSpendLimit().addAllSpendLimit(left).build());
  }
}
