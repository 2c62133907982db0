package org.vatchain.xs.liveslots;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.protocol.VatOutput;

/**
 * Words the places that the engine gives for an error or a fault, as a line for the console. No
 * hash depends on that line.
 *
 * <p>The author's files begin with {@code ./}, and any other with its package's name. A bundle that
 * a vat loads for itself, as Zoe's contracts are loaded, has Endo's names: {@code .../} and the
 * package's name without its scope.
 */
final class Places {
  private static final int CALLERS_MAX = 7;
  private static final String NO_LINE = ":" + Integer.toUnsignedString(-1);
  private static final int ERROR_CHARACTERS_MAX = 1000;

  private static final Pattern OWN = Pattern.compile("^(\\./|\\.{3}/vatchain-contract/)");
  private static final Pattern PREFIX = Pattern.compile(OWN + "|^\\.{3}/");

  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");
  private static final HexFormat ESCAPE = HexFormat.of().withPrefix("%");

  private Places() {}

  /**
   * Logs nothing if all lie in Endo, as when an exo's guard refuses a call.
   *
   * @param places a line break before each {@code FILE:LINE}, the innermost first
   */
  static void log(Syscalls syscalls, String error, String places) {
    List<String> all = places.lines().filter(Places::isWorthNaming).distinct().toList();
    if (all.isEmpty()) {
      return;
    }
    List<String> own = all.stream().filter(OWN.asPredicate()).toList();
    List<String> chain = own.isEmpty() ? all : own;
    // Line 1 is where Endo's wrapper imports a module and runs it.
    List<String> callers =
        chain.stream()
            .skip(1)
            .filter(place -> !place.endsWith(":1"))
            .limit(CALLERS_MAX)
            .map(Places::readable)
            .toList();
    List<String> notes = new ArrayList<>();
    if (!own.isEmpty() && !own.contains(all.get(0))) {
      notes.add("in " + readable(all.get(0)));
    }
    if (!callers.isEmpty()) {
      notes.add("from " + String.join(", ", callers));
    }
    String line = readable(chain.get(0)) + ": " + Text.shorten(error, ERROR_CHARACTERS_MAX);
    syscalls.logFreely(
        VatOutput.ConsoleLine.THROWN,
        notes.isEmpty() ? line : line + " (" + String.join("; ", notes) + ")");
  }

  /** A script that failed to compile has no file, and an async function's entry has no line. */
  private static boolean isWorthNaming(String place) {
    return !place.isEmpty()
        && !place.startsWith(":")
        && !place.endsWith(NO_LINE)
        && !place.startsWith("@endo/");
  }

  private static String readable(String place) {
    String path = PREFIX.matcher(place).replaceFirst("");
    return ESCAPES
        .matcher(path)
        .replaceAll(
            run -> Matcher.quoteReplacement(new String(ESCAPE.parseHex(run.group()), UTF_8)));
  }
}
