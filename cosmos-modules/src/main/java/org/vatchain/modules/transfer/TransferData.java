package org.vatchain.modules.transfer;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import com.google.protobuf.ByteString;
import java.math.BigInteger;
import java.util.stream.Stream;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.JsonText;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.ibc.IbcError;
import org.vatchain.proto.ibc.channel.Packet;

/**
 * What a transfer's packet says.
 *
 * @param denom as the sending chain knows it
 */
public record TransferData(
    DenomTrace denom, BigInteger amount, String sender, String receiver, String memo) {
  private static final int ADDRESS_BYTES_MAX = 2048;
  private static final int MEMO_BYTES_MAX = 32_768;

  /** Refuses what no chain should take, with an {@link SdkError}. */
  public TransferData {
    if (amount.signum() <= 0 || amount.bitLength() > Coins.AMOUNT_BITS_MAX) {
      throw TransferErrors.INVALID_AMOUNT.because("it must be positive, and fit in 256 bits");
    } else if (Bytes.of(memo).size() > MEMO_BYTES_MAX) {
      throw TransferErrors.INVALID_MEMO.because("it has over " + MEMO_BYTES_MAX + " bytes");
    } else if (Stream.of(sender, receiver)
        .anyMatch(party -> party.isBlank() || Bytes.of(party).size() > ADDRESS_BYTES_MAX)) {
      throw ErrorCode.INVALID_ADDRESS.because(
          "the sender and the receiver must have 1 to " + ADDRESS_BYTES_MAX + " bytes");
    }
  }

  /** Refuses any other data with an {@link SdkError}. */
  public static TransferData of(Packet packet) {
    return IbcError.INVALID_PACKET
        .code()
        .unlessValid(
            "its data",
            () -> {
              JsonNode json = Json.parse("it", packet.getData().toStringUtf8());
              return new TransferData(
                  DenomTrace.checked(text(json, "denom")),
                  Coins.parseAmount(text(json, "amount")),
                  text(json, "sender"),
                  text(json, "receiver"),
                  json.hasNonNull("memo") ? text(json, "memo") : "");
            });
  }

  /** As ibc-go writes it, but for its escapes. */
  ByteString encode() {
    StringBuilder json = new StringBuilder();
    JsonText.quote(json.append("{\"denom\":"), denom.path());
    JsonText.quote(json.append(",\"amount\":"), amount.toString());
    JsonText.quote(json.append(",\"sender\":"), sender);
    JsonText.quote(json.append(",\"receiver\":"), receiver);
    if (!memo.isEmpty()) {
      JsonText.quote(json.append(",\"memo\":"), memo);
    }
    return ByteString.copyFromUtf8(json.append('}').toString());
  }

  void announce(Context context, String type, Object... more) {
    Object[] attributes = {
      "sender", sender,
      "receiver", receiver,
      "denom", denom,
      "amount", amount,
      "memo", new Events.Unindexed(memo)
    };
    context.events().emit(type, ObjectArrays.concat(attributes, more, Object.class));
  }

  private static String text(JsonNode json, String field) {
    return Fields.within(field, () -> Fields.text(json.path(field)));
  }
}
