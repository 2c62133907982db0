package org.vatchain.testnet.cometbft;

import com.google.common.base.Strings;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Passes CometBFT's log into ours, and remembers the line that best explains an exit. */
final class CometLog {
  private static final Logger log = LoggerFactory.getLogger("cometbft");

  /** Its level, time, message, module and details. A stack comes last, and is left out. */
  private static final Pattern ENTRY =
      Pattern.compile("([DIE])\\[[^\\]]*\\] (.*?)(?: +module=\\S+(.*?))?(?: stack=\".*)?");

  /** After either, CometBFT lives on and does nothing. */
  private static final List<String> HALTS = List.of("CONSENSUS FAILURE", "State sync failed");

  private static final Pattern WRONG_HASH =
      Pattern.compile("wrong Block\\.Header\\.(AppHash|LastResultsHash)");

  /**
   * While it catches up, CometBFT blames a wrong hash on its peers, and tries others for ever. It
   * checks a block's signatures before its hashes, so no peer can bring this about.
   */
  private static final Pattern WRONG_HASH_IN_BLOCK_SYNC =
      Pattern.compile("Error in validation (height=\\d+ hash=\\w+ )?err=\"" + WRONG_HASH);

  private String cause = "it gave no reason";
  private boolean consensusHalted;
  private boolean panicked;
  private volatile boolean silent;

  void relay(String line) {
    Matcher entry = ENTRY.matcher(line);
    if (entry.matches()) {
      relayEntry(entry.group(1), (entry.group(2) + Strings.nullToEmpty(entry.group(3))).strip());
      return;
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
    return consensusHalted && WRONG_HASH.matcher(cause).find()
        ? cause + "; this node disagrees with the chain, and \"vatd diff\" shows where"
        : cause;
  }

  private void relayEntry(String severity, String text) {
    // Most of what CometBFT calls an error is a peer that has gone away.
    Level level = severity.equals("E") ? Level.WARN : Level.INFO;
    write(level, text);
    if (level == Level.WARN) {
      blame(text);
      consensusHalted |=
          HALTS.stream().anyMatch(text::startsWith)
              || WRONG_HASH_IN_BLOCK_SYNC.matcher(text).lookingAt();
    }
  }

  private void blame(String text) {
    if (!consensusHalted) {
      cause = text;
    }
  }

  private void write(Level level, String text) {
    log.atLevel(silent ? Level.DEBUG : level).log("cometbft: {}", text);
  }
}
