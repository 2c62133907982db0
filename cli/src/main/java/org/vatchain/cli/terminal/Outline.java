package org.vatchain.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;

/** JSON as an indented outline of names and values, for reading rather than parsing. */
public final class Outline {
  private Outline() {}

  public static String of(JsonNode json) {
    if (json.isEmpty()) {
      return json.isPojo() || json.asText().isEmpty() ? json.toString() : json.asText();
    }
    return json.isArray()
        ? json.valueStream().map(item -> "- " + indented(item)).collect(Collectors.joining("\n"))
        : json.propertyStream()
            .map(field -> field(field.getKey(), field.getValue()))
            .collect(Collectors.joining("\n"));
  }

  private static String field(String name, JsonNode value) {
    return name + (value.isEmpty() ? ": " : ":\n  ") + indented(value);
  }

  private static String indented(JsonNode json) {
    return of(json).replace("\n", "\n  ");
  }
}
