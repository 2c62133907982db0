package org.vatchain.cosmos.tx;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Any;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.JsonFormat.TypeRegistry;
import java.io.IOException;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.proto.amino.Amino;
import org.vatchain.proto.multisig.LegacyAminoPubKey;
import org.vatchain.proto.tx.Tx;

/** Messages as the Cosmos SDK writes them in a genesis, in a file and over REST. */
public final class SdkJson {
  private static final int ERROR_CHARS_MAX = 200;

  private final TypeRegistry types;
  private final JsonFormat.Printer printer;
  private final JsonFormat.Parser parser;

  /** It knows the keys, and these, within an {@code Any}. */
  public SdkJson(List<Descriptor> packedTypes) {
    types =
        TypeRegistry.newBuilder()
            .add(packedTypes)
            .add(Tx.getDescriptor())
            .add(org.vatchain.proto.secp256k1.PubKey.getDescriptor())
            .add(org.vatchain.proto.ed25519.PubKey.getDescriptor())
            .add(LegacyAminoPubKey.getDescriptor())
            .build();
    printer =
        JsonFormat.printer()
            .usingTypeRegistry(types)
            .preservingProtoFieldNames()
            .omittingInsignificantWhitespace()
            .alwaysPrintFieldsWithNoPresence();
    parser = JsonFormat.parser().usingTypeRegistry(types);
  }

  /** Whether a string field holds a {@link Dec} as a whole number. JSON shows it with its point. */
  static boolean isDecimal(FieldDescriptor field) {
    return field.getOptions().getExtension(Amino.encoding).equals("cosmos_dec");
  }

  public JsonNode write(Message message) {
    return write(message, new StringBuilder());
  }

  /** The text first goes to {@code buffer}, which may refuse to take that much. */
  public JsonNode write(Message message, Appendable buffer) {
    try {
      printer.appendTo(message, buffer);
    } catch (IOException e) {
      throw new IllegalStateException("a message holds one of an unknown type", e);
    }
    JsonNode json = Json.parse("a message", buffer.toString());
    convertDecimals(json, message.getDescriptorForType(), true);
    return json;
  }

  /** Refuses an unknown field. */
  public <M extends Message> M read(JsonNode json, M prototype) {
    return read(json, prototype, parser);
  }

  /** Passes over unknown fields, which a newer client may send. */
  public <M extends Message> M readKnown(JsonNode json, M prototype) {
    return read(json, prototype, parser.ignoringUnknownFields());
  }

  @SuppressWarnings("unchecked") // A message's builder gives its own type.
  private <M extends Message> M read(JsonNode json, M prototype, JsonFormat.Parser reader) {
    JsonNode plain = json.deepCopy();
    convertDecimals(plain, prototype.getDescriptorForType(), false);
    Message.Builder message = prototype.newBuilderForType();
    try {
      reader.merge(plain.toString(), message);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput(Text.shorten(String.valueOf(e.getMessage()), ERROR_CHARS_MAX), e);
    }
    return (M) message.build();
  }

  private void convertDecimals(JsonNode json, Descriptor declared, boolean showing) {
    if (json.isArray()) {
      json.forEach(item -> convertDecimals(item, declared, showing));
      return;
    }
    String url = json.path("@type").asText();
    Descriptor type =
        declared.equals(Any.getDescriptor())
            ? types.find(url.substring(url.lastIndexOf('/') + 1))
            : declared;
    if (type == null || !(json instanceof ObjectNode object)) {
      return;
    }
    for (FieldDescriptor field : type.getFields()) {
      String name = object.has(field.getName()) ? field.getName() : field.getJsonName();
      JsonNode value = object.path(name);
      if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
        if (value.isContainerNode()) {
          convertDecimals(value, field.getMessageType(), showing);
        }
      } else if (isDecimal(field) && (value.isTextual() || value.isNumber())) {
        String text = value.asText();
        if (showing) {
          object.put(name, Dec.fromWire(text).toString());
        } else if (!text.isEmpty()) {
          object.put(name, Dec.parse(text).toWire());
        }
      }
    }
  }
}
