package org.vatchain.app.vstorage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.passable.Slot;
import org.vatchain.worker.passable.Smallcaps;
import org.vatchain.worker.protocol.Kref.ObjectRef;

/** Turns Endo's capdata, in either of its encodings, into lines of JSON as Agoric's query does. */
final class CapDataReader {
  /**
   * Naming remotables and joining keys can multiply a value's size, so what they add is bounded.
   */
  private static final int ADDED_CHARS_MAX = 2_000_000;

  private static final Pattern DIGITS = Pattern.compile("-?(0|[1-9][0-9]*)");
  private static final String ALLEGED = "Alleged: ";

  private final boolean flat;
  private final boolean remotablesAsObjects;
  private long addedChars;

  CapDataReader(boolean flat, boolean remotablesAsObjects) {
    this.flat = flat;
    this.remotablesAsObjects = remotablesAsObjects;
  }

  /** Anything but capdata that JSON can hold is {@link BadInput}. */
  String toJson(String capData) {
    JsonNode parts = Json.parse("a value", capData);
    JsonNode ids = parts.path("slots");
    String body = parts.path("body").asText();
    if (body.isBlank() || !ids.isArray()) {
      throw new BadInput("a value is not capdata, which has a body and slots");
    }
    List<ObjectRef> slots =
        IntStream.range(0, ids.size()).mapToObj(index -> new ObjectRef(0, index)).toList();
    Object passable =
        body.startsWith("#")
            ? Smallcaps.decode(body, slots)
            : fromLegacy(Json.parse("a value's body", body), slots);
    Map<Slot, String> names = new HashMap<>();
    // Only one mention of a remotable has its name.
    mapLeaves(passable, leaf -> noteName(leaf, names));
    Object plain = mapLeaves(passable, leaf -> toPlain(leaf, names, ids));
    if (flat && (plain instanceof Map || plain instanceof List)) {
      Map<String, Object> flattened = new TreeMap<>();
      flatten(plain, "", flattened);
      return PlainJson.write(flattened);
    }
    return PlainJson.write(plain);
  }

  private static Object fromLegacy(JsonNode json, List<ObjectRef> slots) {
    if (json.has("@qclass")) {
      return fromQclass(json, slots);
    } else if (json.isArray()) {
      return Streams.stream(json).map(item -> fromLegacy(item, slots)).toList();
    } else if (json.isObject()) {
      Map<String, Object> members = new TreeMap<>();
      json.properties()
          .forEach(member -> members.put(member.getKey(), fromLegacy(member.getValue(), slots)));
      return members;
    } else if (json.isNumber()) {
      return json.decimalValue();
    } else if (json.isBoolean()) {
      return json.booleanValue();
    }
    return json.isNull() ? Passable.Constant.NULL : json.asText();
  }

  private static Object fromQclass(JsonNode json, List<ObjectRef> slots) {
    String kind = json.path("@qclass").asText();
    JsonNode index = json.path("index");
    if (kind.equals("bigint") && DIGITS.matcher(json.path("digits").asText()).matches()) {
      return json.path("digits").asText();
    } else if (kind.equals("slot")
        && index.isInt()
        && index.asInt() >= 0
        && index.asInt() < slots.size()) {
      return new Passable.Reference(slots.get(index.asInt()), json.path("iface").asText());
    }
    throw new BadInput("a value holds a @qclass " + Text.quote(kind) + " that has no form in JSON");
  }

  private static Object mapLeaves(Object value, UnaryOperator<Object> change) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> mapLeaves(item, change)).toList();
    } else if (value instanceof Map<?, ?> members) {
      return new TreeMap<>(Maps.transformValues(members, member -> mapLeaves(member, change)));
    }
    return change.apply(value);
  }

  private static Object noteName(Object leaf, Map<Slot, String> names) {
    if (leaf instanceof Passable.Reference reference && !reference.alleged().isEmpty()) {
      names.put(reference.slot(), reference.alleged());
    }
    return leaf;
  }

  private Object toPlain(Object leaf, Map<Slot, String> names, JsonNode ids) {
    if (leaf instanceof Passable.Reference reference
        && reference.slot() instanceof ObjectRef slot) {
      String name = counted(names.getOrDefault(slot, "Remotable"));
      JsonNode id = ids.get((int) slot.serial());
      String idText = counted(id.isTextual() ? id.asText() : id.toString());
      return remotablesAsObjects
          ? ImmutableMap.of(
              "id",
              fromLegacy(id, List.of()),
              "allegedName",
              name.startsWith(ALLEGED) ? name.substring(ALLEGED.length()) : name)
          : "[" + name + " <" + idText + ">]";
    } else if (leaf instanceof Passable && leaf != Passable.Constant.NULL) {
      throw new BadInput(
          "a value holds undefined, an error, a symbol, a tagged value or a number that is not finite");
    }
    return leaf;
  }

  /** {@code prefix} is empty, or ends in a dash. */
  private void flatten(Object value, String prefix, Map<String, Object> out) {
    if (value instanceof List<?> items) {
      for (int index = 0; index < items.size(); index++) {
        flatten(items.get(index), counted(prefix + index + "-"), out);
      }
    } else if (value instanceof Map<?, ?> members) {
      members.forEach((key, member) -> flatten(member, counted(prefix + key + "-"), out));
    } else {
      String key = prefix.substring(0, prefix.length() - 1);
      if (out.put(key, value) != null) {
        throw new BadInput("two parts of a value have the flat key " + Text.quote(key));
      }
    }
  }

  private String counted(String text) {
    addedChars += text.length();
    if (addedChars > ADDED_CHARS_MAX) {
      throw new BadInput(
          "remotables and flat keys take over "
              + ADDED_CHARS_MAX
              + " characters; ask for the node's data");
    }
    return text;
  }
}
