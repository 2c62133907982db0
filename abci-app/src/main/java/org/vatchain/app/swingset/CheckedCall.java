package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.kernel.api.Action;
import org.vatchain.proto.v1.MsgCall;

/** A call that is well formed, to a vat that has published something. */
public record CheckedCall(String vat, String method, String args, Coins funds) {
  /** Refuses any other with an {@link SdkError}. It does not look at the sender. */
  public static CheckedCall of(MsgCall message, StateView state) {
    String vat = MessageFields.name("vat", message.getVat());
    String method = MessageFields.name("method", message.getMethod());
    String args = MessageFields.json("args", message.getArgs(), Json.array());
    Coins funds =
        ErrorCode.INVALID_COINS.unlessValid("funds", () -> Coins.fromProto(message.getFundsList()));
    if (!Mirror.isPublished(state, vat)) {
      throw ErrorCode.NOT_FOUND.because(
          "no vat named " + Text.quote(vat) + " has published anything to call");
    }
    return new CheckedCall(vat, method, args, funds);
  }

  public Action.Call toAction(String id, String sender, BlockTime block) {
    ObjectNode caller =
        Json.object()
            .put("sender", sender)
            .put("height", block.height())
            .put("time", Math.floorDiv(block.timeMillis(), 1000));
    ArrayNode coins = caller.putArray("funds");
    funds
        .amounts()
        .forEach(
            (denom, amount) ->
                coins.addObject().put("denom", denom).put("amount", amount.toString()));
    return new Action.Call(id, vat, method, caller.toString(), args);
  }
}
