package org.vatchain.app.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import java.util.function.Function;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.module.Fields;

/**
 * One key of app.toml.
 *
 * @param key with its table, such as {@code grpc.address}
 * @param reader checks a value from the file and converts it
 * @param <T> the type of its value
 */
public record Setting<T>(String key, T byDefault, Function<JsonNode, T> reader, String comment) {
  static Setting<Long> number(String key, long byDefault, long min, long max, String comment) {
    return new Setting<>(
        key,
        byDefault,
        node -> {
          // The SDK's own files put some numbers in quotes.
          Long value =
              node.isIntegralNumber() || node.isTextual()
                  ? Longs.tryParse(Fields.trimmed(node.asText()))
                  : null;
          if (value == null || value < min || value > max) {
            String range = max == Long.MAX_VALUE ? min + " up" : min + " to " + max;
            throw new BadInput("expected a whole number from " + range + ", not " + node);
          }
          return value;
        },
        comment);
  }

  static Setting<Boolean> flag(String key, boolean byDefault, String comment) {
    return new Setting<>(
        key,
        byDefault,
        node -> {
          if (!node.isBoolean()) {
            throw new BadInput("expected true or false, not " + node);
          }
          return node.asBoolean();
        },
        comment);
  }

  /** A value that is written as the string which its {@code toString} gives. */
  static <T> Setting<T> text(
      String key, String byDefault, Function<String, T> parser, String comment) {
    return new Setting<>(
        key,
        parser.apply(byDefault),
        node -> {
          if (!node.isTextual()) {
            throw new BadInput("expected text in quotes, not " + node);
          }
          return parser.apply(Fields.trimmed(node.asText()));
        },
        comment);
  }

  /** The table that holds it; empty at the top of the file. */
  String table() {
    return key.substring(0, Math.max(0, key.indexOf('.')));
  }

  String name() {
    return key.substring(key.indexOf('.') + 1);
  }
}
