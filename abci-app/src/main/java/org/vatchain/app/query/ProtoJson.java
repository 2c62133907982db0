package org.vatchain.app.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.Base64;
import java.util.function.UnaryOperator;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.tx.TxRules;

/** Messages as the SDK's REST gateway writes and reads them. */
public final class ProtoJson {
  /** A value takes a few bytes of text, and hundreds once it is parsed. */
  private static final int VALUES_MAX = 10_000;

  private static final CharMatcher BEFORE_A_VALUE = CharMatcher.anyOf("[{,");

  /** Above a full block with its transactions decoded. One byte of a message can print as six. */
  private static final int CHARS_MAX = 12 << 20;

  private final TxRules rules;

  public ProtoJson(ModuleSet modules) {
    rules = modules.txRules();
  }

  public JsonNode write(Message message) {
    return write(message, Integer.MAX_VALUE);
  }

  /** The same for a stranger, who may have asked for too much. */
  byte[] answer(Message message) {
    return write(message, CHARS_MAX).toString().getBytes(UTF_8);
  }

  /** Parses a stranger's JSON. */
  static JsonNode body(ByteString bytes) {
    String text = bytes.toStringUtf8();
    if (BEFORE_A_VALUE.countIn(text) > VALUES_MAX) {
      throw new BadInput("the body has over " + VALUES_MAX + " values");
    }
    return Json.parse("the body", text);
  }

  private JsonNode write(Message message, int charsMax) {
    JsonNode json = rules.json().write(message, bufferOf(charsMax));
    // Clients page until the key is null.
    if (json.path("pagination") instanceof ObjectNode page
        && page.path("next_key").asText().isEmpty()) {
      page.putNull("next_key");
    }
    convertRawSigners(
        json, base64 -> Address.bech32(Address.prefix(), Base64.getDecoder().decode(base64)));
    return json;
  }

  /** Agoric's messages hold their signer as bytes, and its JSON shows that as an address. */
  private void convertRawSigners(JsonNode json, UnaryOperator<String> convert) {
    for (JsonNode packed : json.findParents("@type")) {
      TxRules.Route route = rules.messages().get(packed.path("@type").asText());
      if (route != null && route.type().hasRawSigner()) {
        String field = route.type().signerField();
        ((ObjectNode) packed).put(field, convert.apply(packed.path(field).asText()));
      }
    }
  }

  private static Appendable bufferOf(int charsMax) {
    StringBuilder text = new StringBuilder();
    return new Appendable() {
      @Override
      public Appendable append(CharSequence more) {
        if (more.length() > charsMax - text.length()) {
          throw new BadInput(
              "the answer is over " + charsMax + " characters; ask for less, or use gRPC");
        }
        text.append(more);
        return this;
      }

      @Override
      public Appendable append(CharSequence more, int start, int end) {
        return append(more.subSequence(start, end));
      }

      @Override
      public Appendable append(char more) {
        return append(String.valueOf(more));
      }

      @Override
      public String toString() {
        return text.toString();
      }
    };
  }

  /** Reads a file that a person may have written, and so refuses an unknown field. */
  public <M extends Message> M readStrictly(M prototype, JsonNode json) {
    return rules.json().read(withRawSigners(json), prototype);
  }

  Message read(Message prototype, JsonNode json) {
    return rules.json().readKnown(withRawSigners(json), prototype);
  }

  private JsonNode withRawSigners(JsonNode json) {
    convertRawSigners(
        json, bech32 -> Base64.getEncoder().encodeToString(Address.parse(bech32).bytes().array()));
    return json;
  }
}
