package org.vatchain.modules.ibc;

import com.google.common.base.Ascii;
import com.google.common.collect.ObjectArrays;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;

/**
 * The three layers of the core. Relayers subscribe to each by its name in {@code message.module}.
 */
enum IbcPart {
  CLIENT,
  CONNECTION,
  CHANNEL;

  /** Every message of the core has a {@code signer}, who may be anyone. */
  <M extends Message> void serve(
      Registry registry, M prototype, BiFunction<M, MessageContext, Message> handler) {
    String aminoName = "cosmos-sdk/" + prototype.getDescriptorForType().getName();
    registry.message(module(), MessageType.of(prototype, aminoName, "signer", handler));
  }

  /** Attributes are given as key, value, key, value and so on. */
  void emit(Context context, String type, List<?> attributes, Object... more) {
    context.events().emit(type, ObjectArrays.concat(attributes.toArray(), more, Object.class));
    context.events().emit("message", "module", module());
  }

  static Events.Unindexed hex(ByteString bytes) {
    return new Events.Unindexed(HexFormat.of().formatHex(bytes.toByteArray()));
  }

  private String module() {
    return "ibc_" + Ascii.toLowerCase(name());
  }
}
