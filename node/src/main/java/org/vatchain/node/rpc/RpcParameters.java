package org.vatchain.node.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;

/**
 * A call's parameters, by name. One that is left out, null or empty has its default.
 *
 * @param inUrl whether they are written as in a URL, where text is in quotes or else in 0x hex
 */
record RpcParameters(JsonNode values, boolean inUrl) {
  /** A parameter that is not of its type. */
  static final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Malformed(String message) {
      super(message);
    }
  }

  /** Reads JSON-RPC's {@code params}, which is by name or in the order of {@code names}. */
  static RpcParameters of(JsonNode params, List<String> names) {
    if (params.isArray() && params.size() == names.size()) {
      ObjectNode named = Json.object();
      Streams.forEachPair(names.stream(), params.valueStream(), named::set);
      return new RpcParameters(named, false);
    } else if (params.isObject() || params.isNull() || params.isMissingNode()) {
      return new RpcParameters(params, false);
    }
    throw new Malformed("params is an object, or a list of " + names);
  }

  OptionalLong number(String name) {
    String digits = CharMatcher.is('"').trimFrom(raw(name));
    if (digits.isEmpty()) {
      return OptionalLong.empty();
    }
    Long number = Longs.tryParse(digits);
    // A page that worked only here would fail on a real node.
    if (number == null || !values.path(name).isTextual()) {
      throw malformed(name, inUrl ? "a whole number" : "a whole number in quotes");
    }
    return OptionalLong.of(number);
  }

  boolean flag(String name) {
    if (!raw(name).matches("true|false|")) {
      throw malformed(name, "true or false");
    }
    return raw(name).equals("true");
  }

  String text(String name) {
    return inUrl ? fromUrl(name).toStringUtf8() : raw(name);
  }

  ByteString base64(String name) {
    return inUrl ? fromUrl(name) : decode(name, "base64", Base64.getDecoder()::decode);
  }

  ByteString hex(String name) {
    return inUrl ? fromUrl(name) : decode(name, "hex", HexFormat.of()::parseHex);
  }

  private ByteString fromUrl(String name) {
    String written = raw(name);
    if (written.startsWith("0x") || written.startsWith("0X")) {
      return decode(name, "hex", hex -> HexFormat.of().parseHex(hex.substring(2)));
    } else if (written.isEmpty() || written.startsWith("\"")) {
      return ByteString.copyFromUtf8(Json.parse(name, written).asText());
    }
    throw malformed(name, "text in double quotes, or hex after 0x");
  }

  private ByteString decode(String name, String form, Function<String, byte[]> decoder) {
    try {
      return ByteString.copyFrom(decoder.apply(raw(name)));
    } catch (IllegalArgumentException e) {
      throw malformed(name, form);
    }
  }

  private String raw(String name) {
    JsonNode value = values.path(name);
    if (value.isContainerNode()) {
      throw new Malformed(name + " is neither a list nor an object");
    }
    return value.asText("");
  }

  private Malformed malformed(String name, String form) {
    return new Malformed(name + " is " + form + ", not " + Text.quote(raw(name)));
  }
}
