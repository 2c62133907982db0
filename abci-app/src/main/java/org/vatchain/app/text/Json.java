package org.vatchain.app.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.passable.JsonText;

/** Strict JSON: one value, no repeated key, and numbers kept exactly. */
public final class Json {
  public static final int DEPTH_MAX = 64;

  /** Made on first use: that takes a while, and a query that prints text needs none. */
  private static final class Strict {
    static final ObjectMapper MAPPER =
        JsonMapper.builder(
                JsonFactory.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder().maxNestingDepth(DEPTH_MAX).build())
                    // The table of names outlives a parse, so it could make replicas disagree.
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
  }

  private Json() {}

  /**
   * Parses text. The error, which calls it {@code what}, quotes the parser: keep it out of state.
   */
  public static JsonNode parse(String what, String text) {
    try (JsonParser parser = withBoundedExponents(Strict.MAPPER.createParser(text))) {
      JsonNode value = Strict.MAPPER.readTree(parser);
      return value == null ? MissingNode.getInstance() : value;
    } catch (JsonProcessingException e) {
      throw new BadInput(what + " is not valid JSON: " + describe(e), e);
    } catch (NumberFormatException e) {
      throw new BadInput(what + " holds a number that is out of range", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonParser withBoundedExponents(JsonParser parser) {
    return new JsonParserDelegate(parser) {
      @Override
      public BigDecimal getDecimalValue() throws IOException {
        return JsonText.decimal(getText());
      }
    };
  }

  /** Where a JSON or TOML text went wrong, and how. */
  public static String describe(JsonProcessingException error) {
    JsonLocation at = error.getLocation();
    return (at == null ? "" : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ")
        + Text.escape(
            Text.shorten(
                error.getOriginalMessage().replaceFirst(" \\(start marker at .*", ""), 200));
  }

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** A JSON string that holds {@code text}. */
  public static String string(String text) {
    return TextNode.valueOf(text).toString();
  }
}
