package org.vatchain.app.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.vatchain.app.text.Text;
import org.vatchain.cdp.BadInput;

/** A JSON object that a person wrote. Each error names the path to the field at fault. */
final class Fields {
  private final JsonNode object;

  Fields(JsonNode object, List<String> known) {
    if (!object.isObject()) {
      throw new BadInput("expected a JSON object");
    }
    requireKnown(object, known);
    this.object = object;
  }

  static void requireKnown(JsonNode object, List<String> known) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (!known.contains(field.getKey())) {
        throw new BadInput(Text.unknownKey(field.getKey(), known));
      }
    }
  }

  static String text(JsonNode node) {
    if (!node.isTextual()) {
      throw new BadInput("expected a string");
    }
    return node.asText();
  }

  @CanIgnoreReturnValue
  static <T> T within(String place, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (BadInput e) {
      throw new BadInput(place + ": " + e.getMessage(), e);
    }
  }

  <T> Optional<T> optional(String name, Function<JsonNode, T> reader) {
    return object.hasNonNull(name)
        ? Optional.of(within(name, () -> reader.apply(object.get(name))))
        : Optional.empty();
  }

  <T> T required(String name, Function<JsonNode, T> reader) {
    return optional(name, reader).orElseThrow(() -> new BadInput(name + " is missing"));
  }

  boolean flag(String name, boolean byDefault) {
    if (object.hasNonNull(name) && !object.get(name).isBoolean()) {
      throw new BadInput(name + ": expected true or false");
    }
    return object.path(name).asBoolean(byDefault);
  }

  <T> List<T> list(String name, Function<JsonNode, T> reader) {
    JsonNode items = object.path(name);
    if (object.hasNonNull(name) && !items.isArray()) {
      throw new BadInput(name + ": expected an array");
    }
    return IntStream.range(0, items.size())
        .mapToObj(i -> within(name + "[" + i + "]", () -> reader.apply(items.get(i))))
        .toList();
  }

  void copyTo(ObjectNode target) {
    target.setAll((ObjectNode) object);
  }
}
