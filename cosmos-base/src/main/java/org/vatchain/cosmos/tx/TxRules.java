package org.vatchain.cosmos.tx;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.KeylessAccount;
import org.vatchain.cosmos.sdk.SdkError;

/**
 * All that the modules say about transactions.
 *
 * @param messages by type URL
 * @param ante in the order in which they run
 * @param heldTypes by type URL: what else a message may hold in an {@code Any}
 */
public record TxRules(
    ImmutableMap<String, Route> messages,
    ImmutableMap<String, ProposerMessage<?>> proposerMessages,
    ImmutableList<AnteStep> ante,
    ImmutableList<PostStep> post,
    ImmutableMap<Address, KeylessAccount> moduleAccounts,
    ImmutableMap<String, Message> heldTypes,
    SdkJson json) {

  /** A kind of message, and the module that serves it. */
  public record Route(String module, MessageType<?> type) {}

  /** Decodes any bytes at all. It reads no state, so a block's can be decoded in parallel. */
  public Transaction decode(ByteString bytes) {
    try {
      return new TxDecoder(this).decode(bytes);
    } catch (SdkError refusal) {
      return new Transaction.Malformed(refusal);
    }
  }

  /** Reads a message, or another type that a message may hold. */
  public Message unpack(Any packed) {
    try {
      return prototype(packed.getTypeUrl()).getParserForType().parseFrom(packed.getValue());
    } catch (InvalidProtocolBufferException e) {
      throw ErrorCode.TX_DECODE.because("a message is not a " + packed.getTypeUrl());
    }
  }

  Message prototype(String typeUrl) {
    Message held = heldTypes.get(typeUrl);
    return held == null ? route(typeUrl).type().prototype() : held;
  }

  Route route(String typeUrl) {
    Route route = messages.get(typeUrl);
    if (route == null) {
      throw ErrorCode.TX_DECODE.because("unable to resolve type URL " + Text.quote(typeUrl));
    }
    return route;
  }

  /** Makes the checks of a message that need no state, and finds its signer. */
  Transaction.Signed signed(Message message) {
    Route route = route(MessageType.urlOf(message));
    route.type.check(message);
    try {
      return new Transaction.Signed(
          route.module, route.type, message, route.type.signerOf(message));
    } catch (BadInput e) {
      throw new SdkError(ErrorCode.UNDEFINED, String.valueOf(e.getMessage()));
    }
  }
}
