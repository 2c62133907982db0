package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryStatusRequest;
import org.vatchain.proto.v1.Vat;
import org.vatchain.proto.v1.VatFunds;

/** Who pays for a JavaScript vat's work and space, and what happens when nobody does. */
class BillingTest {
  @TempDir Path directory;

  @Test
  void gasBuysACallsComputronsAndASimulationSaysHowMuch() {
    try (Careless on = Careless.start(directory, "")) {
      on.deploy(AUTHORITY, "free");
      MsgCall small = Careless.call("free", "toil", "[10]");
      MsgCall large = Careless.call("free", "toil", "[5000000]");
      long gas = on.simulate(BOB, large);

      assertThat(on.vat("free").hasFunds()).isFalse();
      assertThat(on.fund("free", "5ubld").getLog()).contains("exempt from bills");
      assertThat(on.simulate(BOB, small)).isLessThan(200_000);
      assertThat(gas).isGreaterThan(500_000);
      assertThat(on.ask("free", "toil", "[10]")).isEqualTo("45");
      assertThat(on.settle(on.sign(BOB, gas, large)).getResult()).matches("\\d+");
      assertThat(on.ask("free", "toil", "[5000000]"))
          .startsWith("out of gas: the transaction had 200000,");
      // A proposer may take this, but its gas is not paid for.
      assertThat(on.settle(on.sign(BOB, gas, Coins.parse("1000ubld"), large)).getResult())
          .contains("allowed this delivery 10000000 computrons");
    }
  }

  @Test
  void aVatThatRunsOutIsWarnedAndPausedAndGoesOnWhenAnyoneFundsIt() {
    String slowly = ", \"background_computrons\": 3000000, \"foreground_computrons\": 1";
    try (Careless on = Careless.start(directory, slowly)) {
      on.deploy(ALICE, "hoarder");
      on.chain().run(BOB, TestChain.send(BOB, VatName.addressOf("hoarder"), "900000ubld"));
      assertThat(on.funds("hoarder").getSecondsLeft())
          .isGreaterThan(Duration.ofDays(100).toSeconds());
      on.ask("hoarder", "begin", "[\"vatstore\"]");

      List<String> events = on.runUntil(() -> on.isPaused("hoarder"));
      on.chain().block();
      Vat paused = on.vat("hoarder");
      on.chain().restart(TestChain.CONFIG, Disk.DURABLE);
      on.chain().block();

      assertThat(events).containsExactly("vat_funds_low", "vat_paused");
      assertThat(on.vat("hoarder").getStep()).isEqualTo(paused.getStep());
      assertThat(paused.getInputQueueLength()).isPositive();
      assertThat(paused.getFunds().getBytes()).isBetween(5_000_000L, 30_000_000L);
      assertThat(on.chain().abci().balances(VatName.addressOf("hoarder")))
          .hasToString("900000ubld");
      assertThat(on.chain().run(BOB, Careless.call("hoarder", "recall", "")).getLog())
          .contains("is paused until someone funds it with more than");
      assertThat(on.fund("hoarder", "5uist").getLog()).contains("denominations of the action fee");

      BigInteger fees = on.chain().abci().balances(Bank.FEE_COLLECTOR).amountOf("ubld");
      assertThat(on.fund("hoarder", "200000ubld").getEventsList())
          .extracting(Event::getType)
          .contains("vat_fund", "vat_resumed");
      assertThat(on.chain().abci().balances(Bank.FEE_COLLECTOR).amountOf("ubld").subtract(fees))
          .isEqualTo(1_200_000);
      long rounds = Json.parse("it", on.ask("hoarder", "recall", "")).path("rounds").asLong();
      assertThat(rounds).isGreaterThan(paused.getStep() - 20);
      assertThat(on.ask("hoarder", "fund", "[900000]")).isEqualTo("null");
      assertThat(on.chain().abci().balances(VatName.addressOf("hoarder")).isEmpty()).isTrue();
    }
  }

  @Test
  void aSenderPaysAndItsMessagesWaitInOrderWhileItIsPaused() {
    try (Careless on = Careless.start(directory, ", \"delivery_computrons_max\": 100000000")) {
      on.deploy(ALICE, "sender");
      on.deploy(BOB, "receiver");
      String paid = on.funds("receiver").getPaidForWork();

      on.ask("sender", "tell", "[\"receiver\", 9, [\"one\", \"two\"]]");
      on.runUntil(() -> on.isPaused("sender") && on.vat("receiver").getInputQueueLength() == 0);

      assertThat(on.funds("receiver").getPaidForWork()).isEqualTo(paid);
      assertThat(on.ask("receiver", "recall", "")).contains("\"heard\":[]");

      on.fund("sender", "100000ubld");
      on.runUntil(() -> on.vat("receiver").getInputQueueLength() == 0);
      assertThat(on.ask("receiver", "recall", "")).contains("\"heard\":[\"one\",\"two\"]");

      on.ask("sender", "tell", "[\"receiver\", 9, [\"three\"]]");
      on.runUntil(() -> on.isPaused("sender") && on.vat("receiver").getInputQueueLength() == 0);
      on.chain()
          .fulfil(
              ALICE,
              MsgTerminate.newBuilder()
                  .setSender(ALICE.address().toString())
                  .setVat("sender")
                  .build());
      assertThat(
              on.chain()
                  .abci()
                  .query(QueryGrpc.getStatusMethod(), QueryStatusRequest.getDefaultInstance(), 0)
                  .getBacklog())
          .isZero();
    }
  }

  @Test
  void rentIsTakenForStorageTooAndOutlastsTheFunds() {
    try (Careless on = Careless.start(directory, "")) {
      on.deploy(ALICE, "tenant");
      on.ask("tenant", "store", "[500000]");
      blockAfter(on, Duration.ofSeconds(1));
      long full = on.funds("tenant").getBytes();
      on.ask("tenant", "clear", "");
      blockAfter(on, Duration.ofSeconds(1));
      VatFunds funds = on.funds("tenant");

      assertThat(full - funds.getBytes()).isBetween(490_000L, 510_000L);

      blockAfter(on, Duration.ofDays(10));
      long perDay = ubld(funds.getRentPerDay());
      assertThat(ubld(on.funds("tenant").getPaidForRent()))
          .isBetween(10 * perDay - 10, 10 * perDay + 10);
      assertThat(on.isPaused("tenant")).isFalse();

      assertThat(blockAfter(on, Duration.ofDays(1000)).getEventsList())
          .extracting(Event::getType)
          .containsExactly("vat_paused");
    }
  }

  @Test
  void aStartIsLimitedByItsGasAndAPausedVatCanBeUpgraded() {
    try (Careless on = Careless.start(directory, ", \"action_computrons\": 1000000")) {
      MsgDeploy deploy = Careless.deployment(ALICE.address(), "poor", "careless");
      assertThat(on.settle(on.sign(ALICE, 170_000, deploy)).getResult())
          .startsWith("Vat Creation Error: out of gas: the transaction had 170000");

      on.deploy(ALICE, "poor");
      assertThat(on.isPaused("poor")).isTrue();
      assertThat(on.settle(on.sign(ALICE, 20_000_000, upgrade("poor"))).getResult())
          .isEqualTo("{\"incarnationNumber\":1}");
    }
  }

  @Test
  void upgradesThatWaitTogetherShareTheVatsFunds() {
    try (Careless on = Careless.start(directory, ", \"action_computrons\": 3000000")) {
      on.deploy(ALICE, "stuck");
      long left = ubld(on.funds("stuck").getLeft());
      Message[] upgrades = new Message[4];
      Arrays.fill(
          upgrades, upgrade("stuck").toBuilder().setParameters("{\"stuck\": true}").build());
      ByteString tx = on.sign(ALICE, 600_000, upgrades);

      on.settle(tx);
      on.runUntil(() -> on.chain().outcome(tx, 3).getSettledHeight() > 0);

      assertThat(on.chain().outcome(tx, 3).getResult()).startsWith("out of gas");
      assertThat(ubld(on.funds("stuck").getOwed())).isLessThan(left);
    }
  }

  @Test
  void aResolutionThatTheKernelKeepsPaysRent() {
    try (Careless on = Careless.start(directory, "")) {
      on.deploy(ALICE, "miser");
      on.ask("miser", "stash", "[300000]");
      long before = on.funds("miser").getBytes();

      IntStream.range(0, 11).forEach(second -> on.chain().block());

      assertThat(on.funds("miser").getBytes() - before).isBetween(300_000L, 300_100L);
    }
  }

  @Test
  void keptParametersPayRentUntilTheyAreCleared() {
    try (Careless on = Careless.start(directory, "")) {
      MsgDeploy deploy =
          Careless.deployment(ALICE.address(), "sale", "careless").toBuilder()
              .setNoHistory(true)
              .build();
      on.settle(on.sign(ALICE, on.simulate(ALICE, deploy), deploy));
      String terms = Json.object().put("terms", "x".repeat(50_000)).toString();
      List<Long> bytes = new ArrayList<>();
      for (String parameters : List.of("{}", terms, "", "{}")) {
        MsgUpgrade upgrade = upgrade("sale").toBuilder().setParameters(parameters).build();
        assertThat(on.settle(on.sign(ALICE, on.simulate(ALICE, upgrade), upgrade)).getResult())
            .contains("incarnationNumber");
        bytes.add(on.funds("sale").getBytes());
      }

      assertThat(bytes.get(1) - bytes.get(0)).isBetween(49_000L, 51_000L);
      assertThat(bytes.get(2) - bytes.get(3)).isBetween(49_000L, 51_000L);
    }
  }

  private static long ubld(String coins) {
    return Coins.parse(coins).amountOf("ubld").longValueExact();
  }

  private static MsgUpgrade upgrade(String vat) {
    return MsgUpgrade.newBuilder()
        .setSender(ALICE.address().toString())
        .setVat(vat)
        .setBundleId("careless")
        .build();
  }

  @CanIgnoreReturnValue
  private static ResponseFinalizeBlock blockAfter(Careless on, Duration time) {
    RequestFinalizeBlock block =
        TestChain.blockAt(on.chain().height() + 1, List.of()).toBuilder()
            .setTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + time.toSeconds()))
            .build();
    ResponseFinalizeBlock response = (ResponseFinalizeBlock) on.chain().abci().call(block);
    on.chain().abci().commit();
    return response;
  }
}
