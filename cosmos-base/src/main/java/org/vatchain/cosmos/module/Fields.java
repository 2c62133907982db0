package org.vatchain.cosmos.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;

/** A JSON object that a person wrote. Each error names the path to the field at fault. */
public final class Fields {
  private final JsonNode object;

  public Fields(JsonNode object, List<String> known) {
    if (!object.isObject()) {
      throw new BadInput("expected a JSON object");
    }
    requireKnown(object, known);
    this.object = object;
  }

  public static void requireKnown(JsonNode object, List<String> known) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (!known.contains(field.getKey())) {
        throw new BadInput(Text.unknownKey(field.getKey(), known));
      }
    }
  }

  public static String text(JsonNode node) {
    if (!node.isTextual()) {
      throw new BadInput("expected a string");
    }
    return node.asText();
  }

  public static Address address(JsonNode node) {
    return Address.parse(trimmed(text(node)));
  }

  /** A value without the spaces, of any kind, that were pasted around it. */
  public static String trimmed(String text) {
    return CharMatcher.whitespace().trimFrom(text);
  }

  public static <T> void requireDistinct(String kind, List<T> items, Function<T, Object> name) {
    Set<Object> seen = new HashSet<>();
    for (T item : items) {
      if (!seen.add(name.apply(item))) {
        throw new BadInput(kind + " " + name.apply(item) + " is listed twice");
      }
    }
  }

  @CanIgnoreReturnValue
  public static <T> T within(String place, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (BadInput e) {
      throw new BadInput(place + ": " + e.getMessage(), e);
    }
  }

  public <T> Optional<T> optional(String name, Function<JsonNode, T> reader) {
    return object.hasNonNull(name)
        ? Optional.of(within(name, () -> reader.apply(object.get(name))))
        : Optional.empty();
  }

  public <T> T required(String name, Function<JsonNode, T> reader) {
    return optional(name, reader).orElseThrow(() -> new BadInput(name + " is missing"));
  }

  public boolean flag(String name, boolean byDefault) {
    if (object.hasNonNull(name) && !object.get(name).isBoolean()) {
      throw new BadInput(name + ": expected true or false");
    }
    return object.path(name).asBoolean(byDefault);
  }

  public <T> List<T> list(String name, Function<JsonNode, T> reader) {
    JsonNode items = object.path(name);
    if (object.hasNonNull(name) && !items.isArray()) {
      throw new BadInput(name + ": expected an array");
    }
    return IntStream.range(0, items.size())
        .mapToObj(i -> within(name + "[" + i + "]", () -> reader.apply(items.get(i))))
        .toList();
  }

  public void copyTo(ObjectNode target) {
    target.setAll((ObjectNode) object);
  }
}
