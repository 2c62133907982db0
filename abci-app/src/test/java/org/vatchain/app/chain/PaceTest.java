package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.tx.ProposerMessage;
import org.vatchain.kernel.api.PhaseProgress;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.tx.Tx;
import org.vatchain.proto.tx.TxRaw;
import org.vatchain.proto.v1.MsgSetPace;

/** What a proposer may do to the pace, and what an honest one does. */
class PaceTest {
  private static final long SECOND = 1_000_000;

  @TempDir Path directory;

  @Test
  void aBlockMovesThePaceOneStepWithinItsRangeAndNobodyElseCan() throws IOException {
    try (TestChain chain =
        TestChain.start(directory, TestChain.CONFIG, TestChain.withParams("{\"pace_range\": 4}"))) {
      List<Long> budgets = new CopyOnWriteArrayList<>();
      chain
          .node()
          .chain()
          .announcer()
          .addObserver(block -> budgets.add(block.output().params().backgroundComputrons()));

      assertThat(chain.abci().check(pace(2, 110)).getLog()).contains("only a block's proposer");
      assertThat(
              chain.block(pace(2, 201), pace(3, 110), pace(2, 80), pace(2, 90)).getTxResultsList())
          .extracting(ExecTxResult::getCode)
          .containsExactly(18, 18, 0, 18);
      chain.block(pace(3, 40));
      chain.block(pace(4, 25));
      assertThat(chain.block(pace(5, 24)).getTxResults(0).getLog()).contains("within pace_range");

      assertThat(budgets).containsExactly(56_000_000L, 28_000_000L, 17_500_000L, 17_500_000L);
      assertThat(Tx.parseFrom(pace(2, 80)).getBody().getMessages(0).getTypeUrl())
          .isEqualTo("/vatchain.v1.MsgSetPace");
      ByteString signed =
          TxRaw.parseFrom(pace(6, 60)).toBuilder()
              .addSignatures(ByteString.EMPTY)
              .build()
              .toByteString();
      assertThat(chain.block(signed).getTxResults(0).getLog()).contains("must stand alone");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {2_000, 9_000, 60_000})
  void aNodeAsksForWhatItCouldFinishInAQuietBlocksTime(long microsPerPercent) {
    Pacer pacer = new Pacer();
    for (int block = 0; block < 10; block++) {
      pacer.note(new Pacer.Sample(100, block * SECOND, 1000, 0, 0, 0, false));
    }
    assertThat(pacer.wanted(100, false, null)).isEqualTo(100);

    pacer.note(new Pacer.Sample(100, 10 * SECOND, 100 * microsPerPercent, 0, SECOND / 10, 0, true));
    pacer.note(new Pacer.Sample(100, 11 * SECOND, 100 * microsPerPercent, 0, SECOND / 10, 0, true));

    assertThat(pacer.wanted(100, false, null)).isEqualTo(900_000 / microsPerPercent);
  }

  @Test
  void theBlockThatBringsALoadDoesNotRaiseThePace() {
    Pacer pacer = new Pacer();
    for (int block = 0; block < 10; block++) {
      pacer.note(new Pacer.Sample(25, block * SECOND, 1000, 0, 0, 0, false));
    }

    pacer.note(new Pacer.Sample(25, 10 * SECOND, SECOND / 4, 0, 0, 0, true));
    assertThat(pacer.wanted(25, false, null)).isEqualTo(25);

    pacer.note(new Pacer.Sample(25, 11 * SECOND, SECOND / 4, 0, 0, 0, true));
    assertThat(pacer.wanted(25, false, null)).isEqualTo(100);
  }

  @Test
  void aPhaseThatIsFarBehindHalvesThePaceBeforeItEnds() {
    Pacer pacer = new Pacer();
    assertThat(pacer.wanted(100, false, new PhaseProgress(SECOND, 0.2))).isEqualTo(100);
    for (int block = 0; block < 10; block++) {
      pacer.note(new Pacer.Sample(100, block * SECOND, 1000, 0, 0, 0, false));
    }

    assertThat(pacer.wanted(100, false, new PhaseProgress(SECOND, 0.2))).isEqualTo(50);
    assertThat(pacer.wanted(100, false, new PhaseProgress(SECOND, 0.5))).isEqualTo(100);
    assertThat(pacer.wanted(100, false, new PhaseProgress(SECOND / 5, 0))).isEqualTo(100);
  }

  @Test
  void blocksThatWaitedDoNotPassForQuietOnesAndAnUnusedPaceLapses() {
    Pacer pacer = new Pacer();
    pacer.note(new Pacer.Sample(400, 0, 1000, 0, 0, 0, false));
    for (int block = 0; block < 40; block++) {
      pacer.note(new Pacer.Sample(400, (1 + 3 * block) * SECOND, 3 * SECOND, 0, 0, SECOND, true));
    }
    assertThat(pacer.wanted(400, false, null)).isLessThan(120);

    for (int block = 0; block < 20; block++) {
      pacer.note(new Pacer.Sample(400, (200 + block) * SECOND, 1000, 0, 0, 0, false));
    }
    assertThat(pacer.wanted(400, false, null)).isEqualTo(25);
    assertThat(pacer.wanted(400, true, null)).isGreaterThan(400);
  }

  @Test
  void slowTransactionsDoNotStarveTheKernelAndWorkThatOverrunsLowersThePace() {
    Pacer pacer = new Pacer();
    for (int block = 0; block < 10; block++) {
      pacer.note(new Pacer.Sample(100, block * SECOND, SECOND / 4, 0, 2 * SECOND, 0, true));
    }
    assertThat(pacer.wanted(100, false, null)).isEqualTo(100);

    pacer.note(new Pacer.Sample(100, 10 * SECOND, 2 * SECOND, 0, 0, 0, false));
    pacer.note(new Pacer.Sample(100, 11 * SECOND, 2 * SECOND, 0, 0, 0, false));
    assertThat(pacer.wanted(100, false, null)).isEqualTo(50);
  }

  @Test
  void workThatRanAheadCountsThoughThePhaseWasShort() {
    Pacer pacer = new Pacer();
    for (int block = 0; block < 10; block++) {
      pacer.note(new Pacer.Sample(100, block * SECOND, 1000, 4 * SECOND / 5, 0, 0, true));
    }
    assertThat(pacer.wanted(100, false, null)).isEqualTo(125);
  }

  private static ByteString pace(long height, long percent) {
    return ProposerMessage.encode(
        MsgSetPace.newBuilder().setHeight(height).setPercent(percent).build());
  }
}
