package org.vatchain.xs.liveslots;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words the places that the engine gives for an error or a fault, as a line for the console. */
final class Places {
  private static final int CALLERS_MAX = 7;

  /** A module's place in a bundle: its package's name and version, and its path in that. */
  private static final Pattern MODULE =
      Pattern.compile(".*?/((?:@[^/]+/)?[^/]+?)-v\\d[^/]*/(.+:\\d+)");

  private Places() {}

  /**
   * @param places a line break before each {@code FILE:LINE}, the innermost first
   * @return nothing if all lie in Endo, as when an exo's guard refuses a call
   */
  static Optional<String> describe(String what, String places) {
    List<Matcher> modules = places.lines().map(MODULE::matcher).filter(Matcher::matches).toList();
    List<String> own =
        modules.stream()
            .filter(module -> !module.group(1).startsWith("@endo/"))
            .map(module -> module.group(2))
            .distinct()
            .limit(1 + CALLERS_MAX)
            .toList();
    if (own.isEmpty()) {
      return Optional.empty();
    }
    String from =
        own.size() == 1 ? "" : " (from " + String.join(", ", own.subList(1, own.size())) + ")";
    return Optional.of(own.get(0) + ": " + what + from);
  }
}
