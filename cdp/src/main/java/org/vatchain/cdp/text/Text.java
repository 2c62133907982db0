package org.vatchain.cdp.text;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** Words and hashes as people are shown them, and a user's text made safe to show. */
public final class Text {
  private static final int QUOTED_CHARS_MAX = 100;

  /** No-break and zero-width spaces, which come with text from a web page or a chat. */
  static final Pattern ODD_SPACE =
      Pattern.compile("[\\u00A0\\u2000-\\u200B\\u202F\\u2060\\u3000\\uFEFF]");

  private Text() {}

  /** The start of {@code text}, escaped and in quotes. */
  public static String quote(String text) {
    String shown = escape(shorten(text, QUOTED_CHARS_MAX));
    return '"' + ODD_SPACE.matcher(shown).replaceAll(odd -> "<" + nameOf(odd.group()) + ">") + '"';
  }

  /**
   * At most {@code charsMax} characters, the last three dots if some were cut. It reaches hashes.
   */
  public static String shorten(String text, int charsMax) {
    return Ascii.truncate(text, charsMax, "...");
  }

  /** One line that cannot steer a terminal, reorder itself or pass for a second line of a log. */
  public static String escape(String text) {
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit == '\n') {
        shown.append("\\n");
      } else if (Character.isISOControl(unit) || separatesOrReorders(unit)) {
        shown.append("\\u").append(HexFormat.of().toHexDigits(unit));
      } else {
        shown.append(unit);
      }
    }
    return shown.toString();
  }

  /** Upper-case hex, as CometBFT and the Cosmos SDK print hashes. */
  public static String hex(byte[] bytes) {
    return HexFormat.of().withUpperCase().formatHex(bytes);
  }

  public static String hex(Hash hash) {
    return hex(hash.bytes().array());
  }

  /** Reads a hash from hex in either case. */
  public static Hash parseHash(String hex) {
    if (hex.length() != 2 * Hash.SIZE || !hex.chars().allMatch(HexFormat::isHexDigit)) {
      throw new BadInput("a hash is 64 hex digits, not " + quote(hex));
    }
    return new Hash(Bytes.wrap(HexFormat.of().parseHex(hex)));
  }

  /** Says that a key is unknown, and which known one it most resembles. */
  public static String unknownKey(String key, Collection<String> known) {
    String typed = Ascii.toLowerCase(shorten(key, QUOTED_CHARS_MAX));
    String nearest = Collections.min(known, Comparator.comparingInt(one -> distance(typed, one)));
    return "unknown key " + quote(key) + "; the nearest known one is " + quote(nearest);
  }

  static String nameOf(String oddSpace) {
    return Ascii.toLowerCase(Character.getName(oddSpace.charAt(0)));
  }

  private static boolean separatesOrReorders(char unit) {
    return (unit >= 0x2028 && unit <= 0x202E) || (unit >= 0x2066 && unit <= 0x2069);
  }

  /** The edit distance, where leaving out the table that a known key is in costs nothing. */
  private static int distance(String typed, String known) {
    if (known.endsWith("." + typed)) {
      return 0;
    }
    int[] row = IntStream.rangeClosed(0, known.length()).toArray();
    for (int i = 0; i < typed.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < known.length(); j++) {
        int replaced = diagonal + (typed.charAt(i) == known.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], row[j + 1]) + 1);
      }
    }
    return row[known.length()];
  }
}
