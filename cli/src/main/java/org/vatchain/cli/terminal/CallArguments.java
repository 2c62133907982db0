package org.vatchain.cli.terminal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import java.util.regex.Pattern;
import org.vatchain.cdp.text.Json;

/** The arguments of a call, as they are typed: JSON, except that a string needs no quotes. */
public final class CallArguments {
  private static final Pattern MEANT_AS_JSON =
      Pattern.compile(
          "true|false|null|-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]{1,3})?|\\s*[\\[{\"].*",
          Pattern.DOTALL);

  private CallArguments() {}

  /** The JSON array for some words. */
  public static String of(List<String> words) {
    ArrayNode arguments = Json.array();
    for (String word : words) {
      if (MEANT_AS_JSON.matcher(word).matches()) {
        arguments.add(Json.parse("argument " + (arguments.size() + 1), word));
      } else {
        arguments.add(word);
      }
    }
    return arguments.toString();
  }
}
