package org.vatchain.testnet.cometbft;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CometLogTest {
  private static final String WRONG = "wrong Block.Header.AppHash.  Expected 3ADF, got 62D7";

  private final CometLog log = new CometLog();

  @Test
  void aConsensusFailureIsAHaltWithoutItsStack() {
    relay("CONSENSUS FAILURE!!!", "consensus", "err=\"" + WRONG + "\" stack=\"goroutine 1\\n\"");
    relay("Error dialing peer", "p2p", "err=refused");
    assertThat(log.consensusHalted()).isTrue();
    assertThat(log.cause()).contains(WRONG, "vatd diff").doesNotContain("goroutine", "refused");
  }

  @Test
  void aWrongHashWhileCatchingUpIsAHalt() {
    relay("Error in validation", "blocksync", "height=77 hash=DBA9 err=\"" + WRONG + "\"");
    assertThat(log.consensusHalted()).isTrue();
  }

  @Test
  void whatOnePeerCanCauseIsNot() {
    relay("Error in validation", "blocksync", "height=77 hash=DBA9 err=\"bad id " + WRONG + "\"");
    relay("prevote step: this block is invalid", "consensus", "err=\"" + WRONG + "\"");
    relay("Stopping peer for error", "p2p", "err=\"CONSENSUS FAILURE\"");
    assertThat(log.consensusHalted()).isFalse();
  }

  private void relay(String message, String module, String details) {
    log.relay("E[2030-01-31|12:00:00.000] %-44s module=%s %s".formatted(message, module, details));
  }
}
