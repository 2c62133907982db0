package org.vatchain.cdp.text;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;

/** JSON as trees, with numbers kept exactly. */
public final class Json {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private static final JsonReader<JsonNode> TREES =
      new JsonReader<>() {
        @Override
        protected JsonNode string(String text) {
          return NODES.textNode(text);
        }

        @Override
        protected JsonNode number(String literal) {
          BigDecimal number = JsonText.decimal(literal);
          if (CharMatcher.anyOf(".eE").matchesAnyOf(literal)) {
            return NODES.numberNode(number);
          }
          BigInteger whole = number.toBigIntegerExact();
          if (whole.bitLength() < Integer.SIZE) {
            return NODES.numberNode(whole.intValue());
          }
          return whole.bitLength() < Long.SIZE
              ? NODES.numberNode(whole.longValue())
              : NODES.numberNode(whole);
        }

        @Override
        protected JsonNode flag(boolean value) {
          return NODES.booleanNode(value);
        }

        @Override
        protected JsonNode nothing() {
          return NODES.nullNode();
        }

        @Override
        protected JsonNode array(List<JsonNode> items) {
          return new ArrayNode(NODES, items);
        }

        @Override
        protected JsonNode object(Map<String, JsonNode> members) {
          return new ObjectNode(NODES, members);
        }
      };

  /** The parser's advice on its own settings, which whoever wrote the text cannot follow. */
  private static final Pattern FOR_PROGRAMMERS =
      Pattern.compile("( \\(start marker at | \\(not recognized as one|: enable `).*");

  private Json() {}

  /**
   * Parses text. The error, which calls it {@code what}, quotes the parser: keep it out of state.
   */
  public static JsonNode parse(String what, String text) {
    try {
      return text.isBlank() ? MissingNode.getInstance() : TREES.parse(text, what);
    } catch (BadInput e) {
      if (e.getCause() instanceof NumberFormatException) {
        throw new BadInput(what + " holds a number that is out of range", e);
      } else if (e.getCause() instanceof JsonParseException where) {
        throw new BadInput(what + " is not valid JSON: " + describe(where, text), e);
      }
      throw e;
    }
  }

  /** Where a JSON or TOML text went wrong, and how. */
  public static String describe(JsonProcessingException error, String text) {
    JsonLocation at = error.getLocation();
    String line =
        at == null ? "" : text.lines().skip(Math.max(0, at.getLineNr() - 1)).findFirst().orElse("");
    Matcher odd = Text.ODD_SPACE.matcher(line);
    return describe(error)
        + (odd.find()
            ? "; column "
                + (odd.start() + 1)
                + " has a "
                + Text.nameOf(odd.group())
                + ", and not a plain one"
            : "");
  }

  private static String describe(JsonProcessingException error) {
    JsonLocation at = error.getLocation();
    return (at == null ? "" : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ")
        + Text.escape(
            Text.shorten(
                FOR_PROGRAMMERS.matcher(error.getOriginalMessage()).replaceFirst(""), 200));
  }

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  public static ArrayNode array() {
    return NODES.arrayNode();
  }

  /** A JSON string that holds {@code text}. */
  public static String string(String text) {
    return TextNode.valueOf(text).toString();
  }
}
