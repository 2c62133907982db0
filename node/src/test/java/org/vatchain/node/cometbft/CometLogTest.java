package org.vatchain.node.cometbft;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.event.Level;
import org.vatchain.cdp.text.Json;

class CometLogTest {
  private static final String WRONG = "wrong Block.Header.AppHash.  Expected 3ADF, got 62D7";

  private final CometLog log = new CometLog();

  @Test
  void aConsensusFailureIsAHaltWithoutItsStack() {
    relay("CONSENSUS FAILURE!!!", WRONG);
    relay("Error dialing peer", "refused");

    assertThat(log.consensusHalted()).isTrue();
    assertThat(log.cause()).contains(WRONG, "vatd diff").doesNotContain("goroutine", "refused");
  }

  @Test
  void aWrongHashWhileCatchingUpIsAHalt() {
    relay("Error in validation", WRONG);

    assertThat(log.consensusHalted()).isTrue();
  }

  @Test
  void evidenceFromBeforeTheFirstBlockIsAHalt() {
    relay("Error in validation", "don't have header #139");

    assertThat(log.consensusHalted()).isTrue();
    assertThat(log.cause()).contains("#139", "Join again");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Failed to bootstrap node with new state",
        "Failed to store last seen commit",
        "Failed to switch to block sync"
      })
  void aStateSyncThatFailsAtItsEndIsAHalt(String message) {
    relay(message, "no space left on device");

    assertThat(log.consensusHalted()).isTrue();
    assertThat(log.cause()).contains("no space left");
  }

  @Test
  void whatOnePeerCanCauseIsNot() {
    relay("Error in validation", "bad id " + WRONG);
    relay("prevote step: this block is invalid", WRONG);
    relay("Stopping peer for error", "CONSENSUS FAILURE!!!");
    relay("invalid evidence of chain \nE[] CONSENSUS FAILURE!!!\n", "");
    log.relay("E[2030-01-31|12:00:00.000] CONSENSUS FAILURE!!!");

    assertThat(log.consensusHalted()).isFalse();
  }

  @Test
  void aTimerThatOutlivesBlockSyncIsNoWarning() {
    ObjectNode entry = Json.object().put("level", "error");

    assertThat(CometLog.levelOf(entry.put("_msg", "SendTimeout"))).isEqualTo(Level.DEBUG);
    assertThat(CometLog.levelOf(entry.put("_msg", "Stopping peer"))).isEqualTo(Level.WARN);
  }

  private void relay(String message, String error) {
    log.relay(
        Json.object()
            .put("_msg", message)
            .put("level", "error")
            .put("err", error)
            .put("stack", "goroutine 1")
            .toString());
  }
}
