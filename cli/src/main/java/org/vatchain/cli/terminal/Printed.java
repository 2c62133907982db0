package org.vatchain.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.vatchain.cdp.text.Json;

/** A node's answer as vatd prints it. Unlike protobuf's own JSON, it keeps a height a number. */
public final class Printed {
  private Printed() {}

  public static ObjectNode of(Message message) {
    ObjectNode json = Json.object();
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      if (field.isRepeated() || !field.hasPresence() || message.hasField(field)) {
        json.set(field.getJsonName(), value(message.getField(field)));
      }
    }
    return json;
  }

  public static ArrayNode ofAll(List<?> items) {
    return Json.array().addAll(Lists.transform(items, Printed::value));
  }

  private static JsonNode value(Object value) {
    if (value instanceof List<?> items) {
      return ofAll(items);
    } else if (value instanceof Timestamp time) {
      return TextNode.valueOf(Instant.ofEpochSecond(time.getSeconds(), time.getNanos()).toString());
    } else if (value instanceof Message message) {
      return of(message);
    } else if (value instanceof Number number) {
      return LongNode.valueOf(number.longValue());
    } else if (value instanceof Boolean flag) {
      return BooleanNode.valueOf(flag);
    } else if (value instanceof ByteString bytes) {
      return TextNode.valueOf(Base64.getEncoder().encodeToString(bytes.toByteArray()));
    } else if (value instanceof EnumValueDescriptor constant) {
      return TextNode.valueOf(Ascii.toLowerCase(constant.getName()));
    }
    return TextNode.valueOf(value.toString());
  }
}
