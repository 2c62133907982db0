package org.vatchain.worker.passable;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.JsonText;
import org.vatchain.worker.passable.Passable.Constant;
import org.vatchain.worker.passable.Passable.Failure;
import org.vatchain.worker.passable.Passable.Reference;

/** Passables as users write and read them. A user's string is always just a string. */
public final class PlainJson {
  /** JavaScript numbers hold every integer up to this one. */
  public static final long SAFE_INTEGER_MAX = (1L << 53) - 1;

  private static final Pattern INTEGER = Pattern.compile("-?[0-9]+");

  private static final PassableReader READER =
      new PassableReader() {
        @Override
        protected Object string(String text) {
          return text;
        }

        @Override
        protected Object number(String literal) {
          BigDecimal number = JsonText.decimal(literal);
          if (INTEGER.matcher(literal).matches()
              && number.abs().compareTo(BigDecimal.valueOf(SAFE_INTEGER_MAX)) > 0) {
            throw new BadInput(
                "JavaScript would round the number " + literal + ": write it as a string");
          }
          return number;
        }

        @Override
        protected Object object(Map<String, Object> members) {
          return members;
        }
      };

  private PlainJson() {}

  /** Parses JSON. {@code subject} names it in an error, as in "the argument list". */
  public static Object parse(String json, String subject) {
    return READER.parse(json, subject);
  }

  /**
   * Writes any passable. A bigint becomes a decimal string, an error {@code "Name: message"}, what
   * JSON has no number for {@code null}, and the rest a word such as {@code "<promise>"}.
   */
  public static String write(Object value) {
    StringBuilder out = new StringBuilder();
    write(out, value);
    return out.toString();
  }

  private static void write(StringBuilder out, Object value) {
    if (value instanceof List<?> items) {
      JsonText.join(out, '[', items, item -> write(out, item), ']');
    } else if (value instanceof Map<?, ?> members) {
      JsonText.join(
          out,
          '{',
          new TreeMap<>(members).entrySet(),
          member ->
              write(JsonText.quote(out, (String) member.getKey()).append(':'), member.getValue()),
          '}');
    } else if (value instanceof Boolean || value instanceof BigDecimal) {
      out.append(value);
    } else if (value instanceof Constant) {
      out.append("null");
    } else {
      JsonText.quote(out, asText(value));
    }
  }

  private static String asText(Object value) {
    if (value instanceof Failure failure) {
      return failure.message().isEmpty()
          ? failure.name()
          : failure.name() + ": " + failure.message();
    } else if (value instanceof Reference reference) {
      return reference.slot().isPromise() ? "<promise>" : "<remotable>";
    } else if (value instanceof Passable) {
      return value instanceof Passable.Symbol ? "<symbol>" : "<tagged>";
    }
    return value.toString();
  }
}
