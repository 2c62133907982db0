package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDropHistory;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** No JavaScript vat holds up another, even one that is exempt from bills. */
class FairnessTest {
  /** A tenth of the usual budget, so that the test is quick. */
  private static final String PARAMS =
      ", \"background_computrons\": 7000000, \"foreground_computrons\": 800000";

  @TempDir Path directory;

  @Test
  void aQuietVatAnswersWithinTwoBlocksAmidCarelessOnes() {
    try (Careless on = Careless.start(directory, PARAMS)) {
      List<String> vices = List.of("polling", "doubling", "timers", "storage", "loops");
      on.deploy(AUTHORITY, "quiet");
      vices.forEach(vice -> on.deploy(AUTHORITY, vice));
      vices.forEach(vice -> on.ask(vice, "begin", "[\"" + vice + "\", \"timers\"]"));

      for (int call = 0; call < 15; call++) {
        String method = call % 2 == 0 ? "store" : "toil";
        QueryOutcomeResponse outcome =
            on.settle(on.sign(BOB, 200_000, Careless.call("quiet", method, "[10]")));

        assertThat(outcome.getState()).isEqualTo(QueryOutcomeResponse.State.FULFILLED);
        // The host answers in the next block.
        assertThat(outcome.getSettledHeight() - outcome.getQueuedHeight())
            .isLessThanOrEqualTo(method.equals("store") ? 3 : 1);
      }
      assertThat(on.vat("polling").getInputQueueLength()).isGreaterThan(64);
    }
  }

  @Test
  void anUpgradeOvertakesTwoThousandLoopingCalls() {
    try (Careless on = Careless.start(directory, "")) {
      on.deploy(ALICE, "stuck");
      Message[] loops = new Message[500];
      Arrays.fill(loops, Careless.call("stuck", "spin", ""));
      for (int block = 0; block < 4; block++) {
        assertThat(on.chain().block(on.sign(BOB, 300_000_000, loops)).getTxResults(0).getLog())
            .isEmpty();
      }
      MsgUpgrade upgrade =
          MsgUpgrade.newBuilder()
              .setSender(ALICE.address().toString())
              .setVat("stuck")
              .setBundleId("careless")
              .build();

      QueryOutcomeResponse outcome = on.settle(on.sign(ALICE, 3_000_000, upgrade));

      assertThat(outcome.getResult()).isEqualTo("{\"incarnationNumber\":1}");
      assertThat(outcome.getSettledHeight() - outcome.getQueuedHeight()).isLessThan(3);
      assertThat(on.vat("stuck").getInputQueueLength()).isGreaterThan(1900);
    }
  }

  @Test
  void ordersAndDeploymentsTakeNoMoreThanTheirShareOfABlock() {
    try (Careless on = Careless.start(directory, "")) {
      on.deploy(ALICE, "own");
      Message[] orders = new Message[200];
      Arrays.fill(
          orders,
          MsgDropHistory.newBuilder().setSender(ALICE.address().toString()).setVat("own").build());
      ByteString flood = on.sign(ALICE, 30_000_000, orders);
      on.chain().block(flood);

      assertThat(on.chain().outcome(flood, 199).getResult()).contains("16 of its owner's orders");

      Message[] deployments = new Message[21];
      Arrays.setAll(deployments, i -> Careless.deployment(ALICE.address(), "n" + i, "careless"));
      ByteString most = on.sign(ALICE, 5_000_000, Arrays.copyOf(deployments, 20));
      ByteString more = on.sign(BOB, 200_000, Careless.deployment(BOB.address(), "b", "careless"));

      assertThat(on.chain().abci().prepare(List.of(most, more), 1 << 20)).hasSize(1);
      assertThat(on.chain().block(on.sign(ALICE, 5_000_000, deployments)).getTxResults(0).getLog())
          .contains("no room for 1 more of its 20 deployments");
    }
  }

  @Test
  void aVatWithAllTheMessagesThatItMayHaveWaitingStopsNobodysTimer() {
    try (Careless on = Careless.start(directory, "")) {
      on.deploy(AUTHORITY, "clogged");
      on.deploy(AUTHORITY, "sleeper");
      on.ask("clogged", "alarm", "[12]");
      for (int call = 0; call < 3; call++) {
        on.chain().settle(BOB, Careless.call("clogged", "clog", ""));
      }

      assertThat(on.ask("clogged", "store", "[1]"))
          .contains("bytes of messages and answers waiting");
      assertThat(on.ask("sleeper", "sleep", "[14]")).isEqualTo("\"awake\"");
      assertThat(on.ask("sleeper", "sleep", "[2]")).isEqualTo("\"awake\"");
    }
  }

  @Test
  void aVatHasOnlySoManyCallsWaitingAndTimersSet() {
    try (Careless on = Careless.start(directory, ", \"backlog_max\": 2")) {
      on.deploy(AUTHORITY, "greedy");
      on.deploy(AUTHORITY, "modest");
      MsgCall call = Careless.call("modest", "toil", "[3]");
      ByteString three = on.sign(BOB, 1_000_000, call, call, call);
      on.chain().block(three);

      assertThat(on.chain().outcome(three, 2).getResult()).isEqualTo("the vat has 2 calls waiting");
      assertThat(on.chain().fulfil(BOB, Careless.call("greedy", "wait", "[5000]"))).contains("set");
      assertThat(on.chain().reject(BOB, Careless.call("greedy", "wait", "[5001]")))
          .contains("a vat may have 10000 timers at once");
      assertThat(on.ask("modest", "wait", "[1]")).contains("set");
    }
  }
}
