package org.vatchain.cli.terminal;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.vatchain.cdp.text.Text;

/** Text from vats, users and peers, made safe to show: a terminal obeys control characters. */
public final class Printable {
  private static final Pattern SAFE_IN_SHELL = Pattern.compile("[\\w@%+=:,./-]+");

  private Printable() {}

  /** Keeps line breaks, and spells out other control characters as JSON does. */
  public static String lines(String text) {
    return text.lines().map(Text::escape).collect(Collectors.joining("\n"));
  }

  public static String oneLine(String text) {
    return lines(String.join(" ", text.lines().map(String::strip).toList()));
  }

  /** A word of a command that the reader may paste into a shell. */
  public static String shellWord(String word) {
    return SAFE_IN_SHELL.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
