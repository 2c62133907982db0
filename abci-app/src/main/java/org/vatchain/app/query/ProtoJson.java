package org.vatchain.app.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TypeRegistry;
import com.google.protobuf.util.JsonFormat;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.proto.tx.Tx;

/** Messages as the SDK's REST gateway writes and reads them. */
public final class ProtoJson {
  private final JsonFormat.Printer printer;
  private final JsonFormat.Parser parser;

  public ProtoJson(ModuleSet modules) {
    TypeRegistry types =
        TypeRegistry.newBuilder()
            .add(modules.packedTypes())
            .add(Tx.getDescriptor())
            .add(org.vatchain.proto.secp256k1.PubKey.getDescriptor())
            .add(org.vatchain.proto.ed25519.PubKey.getDescriptor())
            .build();
    printer =
        JsonFormat.printer()
            .usingTypeRegistry(types)
            .preservingProtoFieldNames()
            .alwaysPrintFieldsWithNoPresence();
    parser = JsonFormat.parser().usingTypeRegistry(types).ignoringUnknownFields();
  }

  public JsonNode write(Message message) {
    try {
      JsonNode json = Json.parse("a response", printer.print(message));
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

  Message read(Message prototype, JsonNode json) {
    Message.Builder message = prototype.newBuilderForType();
    try {
      parser.merge(json.toString(), message);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput(Text.shorten(String.valueOf(e.getMessage()), 200), e);
    }
    return message.build();
  }
}
