package org.vatchain.app.swingset;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authz.Authorizer;
import org.vatchain.modules.authz.SendAuthorizer;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.v1.CallAuthorization;
import org.vatchain.proto.v1.MsgCall;

/** Calls to one vat, perhaps only of some methods, that bring up to a total of coins. */
public final class CallAuthorizer implements Authorizer<CallAuthorization> {
  @Override
  public CallAuthorization prototype() {
    return CallAuthorization.getDefaultInstance();
  }

  @Override
  public String messageUrl(CallAuthorization authorization) {
    MessageFields.name("vat", authorization.getVat());
    authorization.getMethodsList().forEach(method -> MessageFields.name("method", method));
    ErrorCode.INVALID_COINS.unlessValid(
        "spend limit", () -> Coins.fromProto(authorization.getSpendLimitList()));
    return MessageType.urlOf(MsgCall.getDefaultInstance());
  }

  /** It outlasts its coins, for the calls that bring none. */
  @Override
  public Optional<CallAuthorization> spend(CallAuthorization authorization, Message message) {
    MsgCall call = (MsgCall) message;
    List<String> methods = authorization.getMethodsList();
    if (!call.getVat().equals(authorization.getVat())) {
      throw ErrorCode.UNAUTHORIZED.because(
          "the grant is only for calls to " + Text.quote(authorization.getVat()));
    } else if (!methods.isEmpty() && !methods.contains(call.getMethod())) {
      throw ErrorCode.UNAUTHORIZED.because(
          "the grant is not for the method " + Text.quote(call.getMethod()));
    }
    List<Coin> left =
        SendAuthorizer.remainder(authorization.getSpendLimitList(), call.getFundsList());
    return Optional.of(authorization.toBuilder().clearSpendLimit().addAllSpendLimit(left).build());
  }
}
