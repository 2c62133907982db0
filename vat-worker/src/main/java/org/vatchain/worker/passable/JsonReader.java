package org.vatchain.worker.passable;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.BadInput;

/** Parses JSON into passables. A subclass says what its strings, numbers and objects stand for. */
abstract class JsonReader {
  abstract Object string(String text);

  abstract Object number(String literal);

  abstract Object object(Map<String, Object> members);

  /** The error's text is ours, never the parser's, because it may reach a hash. */
  final Object parse(String json, String subject) {
    try (JsonParser parser = JsonText.FACTORY.createParser(json)) {
      if (parser.nextToken() == null) {
        throw new BadInput(subject + " is empty");
      }
      Object value = read(parser);
      if (parser.nextToken() != null) {
        throw new BadInput(subject + " is not valid JSON");
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw new BadInput(
          subject
              + " nests deeper than "
              + JsonText.DEPTH_MAX
              + " levels, or holds too long a number",
          e);
    } catch (IOException | NumberFormatException e) {
      throw new BadInput(subject + " is not valid JSON", e);
    }
  }

  private Object read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser));
        }
        yield items;
      }
      case START_OBJECT -> {
        Map<String, Object> members = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String name = parser.currentName();
          parser.nextToken();
          if (members.put(name, read(parser)) != null) {
            throw new BadInput("the key " + Excerpt.quote(name) + " appears twice");
          }
        }
        yield object(members);
      }
      case VALUE_STRING -> string(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> Passable.Constant.NULL;
    };
  }
}
