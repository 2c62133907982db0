package org.vatchain.app.ibc;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.modules.transfer.TransferData;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.ibc.channel.MsgRecvPacket;
import org.vatchain.proto.v1.MsgCall;

/**
 * The call that a transfer's memo asks for: <code>{"vat": {"name", "method", "args"}}</code>.
 *
 * @param call what stands under {@code vat}, which may be anything
 */
public record MemoCall(JsonNode call) {
  private static final String KEY = "vat";

  /** The call that a relayer's message would make, if it turns out to be genuine. */
  public static Optional<MemoCall> in(Message message) {
    if (!(message instanceof MsgRecvPacket relayed)
        || !relayed.getPacket().getDestinationPort().equals(Transfers.NAME)) {
      return Optional.empty();
    }
    try {
      return in(TransferData.of(relayed.getPacket()));
    } catch (SdkError notATransfer) {
      return Optional.empty();
    }
  }

  static Optional<MemoCall> in(TransferData data) {
    try {
      return Optional.ofNullable(Json.parse("the memo", data.memo()).get(KEY)).map(MemoCall::new);
    } catch (BadInput mereText) {
      return Optional.empty();
    }
  }

  /** Refuses a call that is not well formed. */
  MsgCall.Builder toMessage() {
    return ErrorCode.INVALID_REQUEST.unlessValid(
        "the memo's " + KEY,
        () -> {
          Fields fields = new Fields(call, List.of("name", "method", "args"));
          return MsgCall.newBuilder()
              .setVat(fields.required("name", Fields::text))
              .setMethod(fields.required("method", Fields::text))
              .setArgs(fields.optional("args", JsonNode::toString).orElse(""));
        });
  }
}
