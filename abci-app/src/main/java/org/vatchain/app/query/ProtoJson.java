package org.vatchain.app.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TypeRegistry;
import com.google.protobuf.util.JsonFormat;
import org.vatchain.app.proto.auth.BaseAccount;
import org.vatchain.app.proto.tx.Tx;
import org.vatchain.app.text.Json;
import org.vatchain.app.text.Text;
import org.vatchain.app.tx.MessageType;
import org.vatchain.cdp.BadInput;

/** Messages as the SDK's REST gateway writes and reads them. */
public final class ProtoJson {
  private static final TypeRegistry TYPES =
      TypeRegistry.newBuilder()
          .add(
              MessageType.BY_URL.values().stream()
                  .map(type -> type.prototype().getDescriptorForType())
                  .toList())
          .add(Tx.getDescriptor())
          .add(BaseAccount.getDescriptor())
          .add(org.vatchain.app.proto.secp256k1.PubKey.getDescriptor())
          .add(org.vatchain.app.proto.ed25519.PubKey.getDescriptor())
          .build();

  private static final JsonFormat.Printer PRINTER =
      JsonFormat.printer()
          .usingTypeRegistry(TYPES)
          .preservingProtoFieldNames()
          .alwaysPrintFieldsWithNoPresence();
  private static final JsonFormat.Parser PARSER =
      JsonFormat.parser().usingTypeRegistry(TYPES).ignoringUnknownFields();

  private ProtoJson() {}

  public static JsonNode write(Message message) {
    try {
      JsonNode json = Json.parse("a response", PRINTER.print(message));
      // Clients page until the key is null.
      if (json.path("pagination") instanceof ObjectNode page
          && page.path("next_key").asText().isEmpty()) {
        page.putNull("next_key");
      }
      return json;
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("a response holds a message of an unknown type", e);
    }
  }

  static Message read(Message prototype, JsonNode json) {
    Message.Builder message = prototype.newBuilderForType();
    try {
      PARSER.merge(json.toString(), message);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput(Text.shorten(String.valueOf(e.getMessage()), 200), e);
    }
    return message.build();
  }
}
