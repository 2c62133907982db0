package org.vatchain.cdp.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.BadInput;

/**
 * The one JSON reader of consensus, with its one set of limits: one value, and no repeated key. A
 * subclass says what each kind of value stands for.
 *
 * @param <T> a value
 */
public abstract class JsonReader<T> {
  /** Far above real data, and far below what a thread's stack can take. */
  private static final int DEPTH_MAX = 256;

  private static final int STRING_LENGTH_MAX = 64 << 20;

  /** The tables that speed up repeated names are shared, and would make failures depend on them. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(DEPTH_MAX)
                  .maxStringLength(STRING_LENGTH_MAX)
                  .maxNameLength(STRING_LENGTH_MAX)
                  .build())
          .build();

  protected abstract T string(String text);

  /** Read the literal with {@link JsonText#decimal}, which holds the limits on numbers. */
  protected abstract T number(String literal);

  protected abstract T flag(boolean value);

  protected abstract T nothing();

  protected abstract T array(List<T> items);

  protected abstract T object(Map<String, T> members);

  /** An error's text is ours, because it may reach a hash. Its cause has the parser's. */
  public final T parse(String json, String subject) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      if (parser.nextToken() == null) {
        throw new BadInput(subject + " is empty");
      }
      T value = read(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "there is more after the value");
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw new PastLimit(
          subject + " nests deeper than " + DEPTH_MAX + " levels, or holds too long a number", e);
    } catch (NumberFormatException e) {
      throw new PastLimit(subject + " is not valid JSON", e);
    } catch (IOException e) {
      throw new BadInput(subject + " is not valid JSON", e);
    }
  }

  private T read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        List<T> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser));
        }
        yield array(items);
      }
      case START_OBJECT -> object(readMembers(parser));
      case VALUE_STRING -> string(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> flag(parser.getBooleanValue());
      default -> nothing();
    };
  }

  private Map<String, T> readMembers(JsonParser parser) throws IOException {
    Map<String, T> members = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      parser.nextToken();
      if (members.put(name, read(parser)) != null) {
        String fault = "the key " + Excerpt.quote(name) + " appears twice";
        throw new BadInput(fault, new JsonParseException(parser, fault));
      }
    }
    return members;
  }
}
