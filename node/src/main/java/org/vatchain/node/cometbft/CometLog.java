package org.vatchain.node.cometbft;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;

/** Passes CometBFT's log into ours, and remembers the line that best explains an exit. */
final class CometLog {
  private static final Logger LOG = LoggerFactory.getLogger("cometbft");

  /** These say nothing that a reader of our log needs. */
  private static final ImmutableSet<String> UNSHOWN =
      ImmutableSet.of("_msg", "level", "module", "ts", "stack");

  /** After any of these, CometBFT lives on and does nothing. */
  private static final List<String> HALTS =
      List.of(
          "CONSENSUS FAILURE!!!",
          "State sync failed",
          "Failed to bootstrap node with new state",
          "Failed to store last seen commit",
          "Failed to switch to block sync");

  private static final Pattern WRONG_HASH =
      Pattern.compile("wrong Block\\.Header\\.(AppHash|LastResultsHash)");

  private static final String LACKS_HEADER = "don't have header #";

  private String cause = "it gave no reason";
  private boolean consensusHalted;
  private boolean panicked;
  private volatile boolean silent;

  /** Only JSON can halt the node: in plain text, a peer's line break could forge an entry. */
  void relay(String line) {
    if (line.startsWith("{")) {
      try {
        relayEntry(Json.parse("an entry", line));
        return;
      } catch (BadInput notAnEntry) {
        // It is passed on as it is.
      }
    }
    // Errors before the logger exists, and panics, are bare text. A panic's stack follows it, and
    // is for CometBFT's developers.
    if (!panicked && !line.isBlank()) {
      panicked = line.startsWith("panic:");
      blame(line.replaceFirst("^ERROR: ", ""));
    }
    write(Level.DEBUG, line);
  }

  /** A clean stop makes CometBFT report each connection that it closes as an error. */
  void silence() {
    silent = true;
  }

  boolean consensusHalted() {
    return consensusHalted;
  }

  String cause() {
    if (panicked && cause.contains("AppHash does not match AppHash after replay")) {
      return "running its stored blocks again gave another app hash; run \"vatd verify\", and if"
          + " that finds nothing, \"vatd rollback\"";
    } else if (consensusHalted && cause.contains(LACKS_HEADER)) {
      return cause
          + "; a block holds evidence from before the snapshot that this node began with."
          + " Join again in a new home, which takes a later one";
    }
    return consensusHalted && WRONG_HASH.matcher(cause).find()
        ? cause + "; this node disagrees with the chain, and \"vatd diff\" shows where"
        : cause;
  }

  private void relayEntry(JsonNode entry) {
    String message = entry.path("_msg").asText();
    StringBuilder text = new StringBuilder(message);
    entry.forEachEntry(
        (key, value) -> {
          if (!UNSHOWN.contains(key)) {
            text.append(' ')
                .append(key)
                .append('=')
                .append(value.isTextual() ? value.asText() : value);
          }
        });
    String shown = Text.escape(text.toString());
    Level level = levelOf(entry);
    write(level, shown);
    if (level == Level.WARN) {
      blame(shown);
      consensusHalted |= HALTS.contains(message) || isStuckInBlockSync(message, entry);
    }
  }

  static Level levelOf(JsonNode entry) {
    if (entry.path("_msg").asText().equals("SendTimeout")) {
      // Block sync leaves its timers running when it ends. A peer that it drops has a line anyway.
      return Level.DEBUG;
    }
    // Most of what CometBFT calls an error is a peer that has gone away.
    return entry.path("level").asText().equals("error") ? Level.WARN : Level.INFO;
  }

  /**
   * While it catches up, CometBFT blames its peers for a wrong hash, or for evidence that it cannot
   * check, and tries others for ever. It checks a block's signatures first, so no peer can bring
   * this about.
   */
  private static boolean isStuckInBlockSync(String message, JsonNode entry) {
    String error = entry.path("err").asText();
    return message.equals("Error in validation")
        && (WRONG_HASH.matcher(error).lookingAt() || error.startsWith(LACKS_HEADER));
  }

  private void blame(String text) {
    if (!consensusHalted) {
      cause = text;
    }
  }

  private void write(Level level, String text) {
    LOG.atLevel(silent ? Level.DEBUG : level).log("cometbft: {}", text);
  }
}
