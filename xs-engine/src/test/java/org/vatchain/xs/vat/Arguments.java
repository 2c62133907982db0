package org.vatchain.xs.vat;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.vatchain.worker.passable.ArgumentLimits;

/** Argument lists of every shape that is dear to liveslots, at the limits and just past them. */
final class Arguments {
  private static final List<String> LEAVES =
      List.of(
          "1",
          "-0.5e300",
          "null",
          "true",
          "\"$0\"",
          "\"#undefined\"",
          "\"\\ud83d\\ude00\"",
          "[]",
          "{}");
  private static final List<String> ODD_KEYS =
      List.of("then", "__proto__", "toString", "#error", "length", "0", "4294967295", "");

  private Arguments() {}

  /** Each list has one argument, and is {@code excess} past one limit. */
  static List<String> atLimits(int excess) {
    int depth = ArgumentLimits.DEPTH_MAX - 1 + excess;
    int items = ArgumentLimits.VALUES_MAX - 2 + excess;
    int keys = ArgumentLimits.KEYS_MAX + excess;
    int characters = ArgumentLimits.CHARACTERS_MAX + excess;
    // Keys that are indices cost the most, and these objects use up the values between them.
    String wide = object(ArgumentLimits.KEYS_MAX - 1, "%d0000");
    return Stream.of(
            "[".repeat(depth) + "]".repeat(depth),
            "{\"a\":".repeat(depth) + "1" + "}".repeat(depth),
            array(items, "1"),
            array(items, "{}"),
            array(items, "\"$\""),
            object(keys, "key%d"),
            object(keys, "x".repeat(250) + "%d"),
            "[" + (wide + ",").repeat(9) + object(keys - 3, "%d0000") + "]",
            "\"" + "語".repeat(characters - 4) + "\"",
            "{\"" + "é".repeat(characters - 8) + "\":1}")
        .map(argument -> "[" + argument + "]")
        .toList();
  }

  /** A list of one argument with up to {@code VALUES_MAX} values, often as deep as it may be. */
  static String random(Random random) {
    return "["
        + value(
            random, ArgumentLimits.DEPTH_MAX - 1, 1 + random.nextInt(ArgumentLimits.VALUES_MAX - 1))
        + "]";
  }

  private static String value(Random random, int depth, int values) {
    if (depth == 0 || values == 1) {
      return LEAVES.get(random.nextInt(LEAVES.size() - (depth == 0 ? 2 : 0)));
    }
    int width =
        random.nextInt(3) > 0 ? 1 : 1 + random.nextInt(Math.min(values - 1, ODD_KEYS.size()));
    boolean isObject = random.nextBoolean();
    int firstKey = random.nextInt(ODD_KEYS.size());
    StringJoiner members =
        isObject ? new StringJoiner(",", "{", "}") : new StringJoiner(",", "[", "]");
    for (int i = 0; i < width; i++) {
      String key = "\"" + ODD_KEYS.get((firstKey + i) % ODD_KEYS.size()) + "\":";
      members.add((isObject ? key : "") + value(random, depth - 1, (values - 1) / width));
    }
    return members.toString();
  }

  private static String array(int length, String item) {
    return "[" + String.join(",", Collections.nCopies(length, item)) + "]";
  }

  private static String object(int keys, String format) {
    return IntStream.range(0, keys)
        .mapToObj(i -> "\"" + format.formatted(i) + "\":1")
        .collect(Collectors.joining(",", "{", "}"));
  }
}
