package org.vatchain.worker.passable;

import com.fasterxml.jackson.databind.JsonNode;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;

/**
 * Bounds what a transaction passes to a vat, so that liveslots can take it in and hand it back well
 * within its stack and one delivery's computrons. The cost of an object grows with the square of
 * its keys.
 */
public final class ArgumentLimits {
  public static final int CHARACTERS_MAX = 256 << 10;
  public static final int DEPTH_MAX = 32;
  public static final int VALUES_MAX = 10_000;
  public static final int KEYS_MAX = 1000;

  private ArgumentLimits() {}

  /** Refuses JSON that passes a limit. */
  public static JsonNode parse(String text) {
    if (text.length() > CHARACTERS_MAX) {
      throw new BadInput("it is over " + CHARACTERS_MAX + " characters");
    }
    JsonNode parsed = Json.parse("it", text);
    if (countValues(parsed, 1) > VALUES_MAX) {
      throw new BadInput("it holds over " + VALUES_MAX + " values");
    }
    return parsed;
  }

  private static int countValues(JsonNode node, int depth) {
    if (node.isContainerNode() && depth > DEPTH_MAX) {
      throw new BadInput("it nests deeper than " + DEPTH_MAX + " levels");
    } else if (node.isObject() && node.size() > KEYS_MAX) {
      throw new BadInput("an object in it has over " + KEYS_MAX + " keys");
    }
    return 1 + node.valueStream().mapToInt(child -> countValues(child, depth + 1)).sum();
  }
}
