package org.vatchain.cdp.text;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * JSON's numbers, and JSON written by hand: the written bytes reach heaps and hashes, so they must
 * not change with a library's version.
 */
public final class JsonText {
  /** Jackson reads 1,000, which leaves room for an exponent or for zeros after the point. */
  private static final int DIGITS_MAX = 990;

  private static final int EXPONENT_MAX = 999_999;
  private static final Pattern LONG_EXPONENT = Pattern.compile(".*[eE][+-]?[0-9]{7,}");

  private JsonText() {}

  /**
   * Reads a number's literal. JDKs disagree on exponents near 2^31, so those never reach one. A
   * number is written with its point moved, and must still be within the limits then.
   */
  public static BigDecimal decimal(String literal) {
    if (literal.length() > 8 && LONG_EXPONENT.matcher(literal).matches()) {
      throw new NumberFormatException("an exponent has over 6 digits");
    }
    BigDecimal number = new BigDecimal(literal);
    if (number.precision() > DIGITS_MAX
        || Math.abs(number.precision() - number.scale() - 1) > EXPONENT_MAX) {
      throw new NumberFormatException("a number is out of range");
    }
    return number;
  }

  /** Appends a string literal. Unpaired surrogates are escaped, so it survives any encoding. */
  @CanIgnoreReturnValue
  public static StringBuilder quote(StringBuilder out, String text) {
    out.append('"');
    int plainFrom = 0;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit == '"' || unit == '\\') {
        out.append(text, plainFrom, i).append('\\');
        plainFrom = i;
      } else if (Character.isHighSurrogate(unit) && text.codePointAt(i) != unit) {
        i++;
      } else if (unit < ' ' || Character.isSurrogate(unit)) {
        out.append(text, plainFrom, i).append("\\u").append(HexFormat.of().toHexDigits(unit));
        plainFrom = i + 1;
      }
    }
    return out.append(text, plainFrom, text.length()).append('"');
  }

  /** Appends items between brackets, separated by commas. */
  @CanIgnoreReturnValue
  public static <T> StringBuilder join(
      StringBuilder out, char open, Iterable<T> items, Consumer<T> writer, char close) {
    out.append(open);
    int first = out.length();
    for (T item : items) {
      if (out.length() > first) {
        out.append(',');
      }
      writer.accept(item);
    }
    return out.append(close);
  }
}
