package org.vatchain.testnet.cometbft;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Passes CometBFT's log into ours, and remembers the line that best explains an exit. */
final class CometLog {
  private static final Logger log = LoggerFactory.getLogger("cometbft");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> NOT_DETAILS = Set.of("_msg", "level", "module", "ts", "stack");

  /** After either, CometBFT lives on and does nothing. */
  private static final List<String> HALTS = List.of("CONSENSUS FAILURE", "State sync failed");

  private static final List<String> DISAGREEMENTS =
      List.of("wrong Block.Header.AppHash", "wrong Block.Header.LastResultsHash");

  private String cause = "it gave no reason";
  private boolean consensusHalted;
  private boolean panicked;
  private volatile boolean silent;

  void relay(String line) {
    try {
      JsonNode entry = JSON.readTree(line);
      if (entry.has("_msg")) {
        relayEntry(entry);
        return;
      }
    } catch (JsonProcessingException e) {
      // Errors before the logger exists, and panics, are plain text.
    }
    // A panic's stack follows it, and is for CometBFT's developers.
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
    return DISAGREEMENTS.stream().anyMatch(cause::contains)
        ? cause + "; this node disagrees with the chain, and \"vatd diff\" shows where"
        : cause;
  }

  private void relayEntry(JsonNode entry) {
    StringBuilder text = new StringBuilder(entry.path("_msg").asText());
    for (var field : entry.properties()) {
      if (!NOT_DETAILS.contains(field.getKey()) && field.getValue().isValueNode()) {
        text.append(' ').append(field.getKey()).append('=').append(field.getValue().asText());
      }
    }
    // Most of what CometBFT calls an error is a peer that has gone away.
    Level level = entry.path("level").asText().equals("error") ? Level.WARN : Level.INFO;
    write(level, text.toString());
    if (level == Level.WARN) {
      blame(text.toString());
      consensusHalted |= HALTS.stream().anyMatch(entry.path("_msg").asText()::startsWith);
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
