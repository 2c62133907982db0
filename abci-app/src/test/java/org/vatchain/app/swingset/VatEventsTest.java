package org.vatchain.app.swingset;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryCallRequest;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** What a JavaScript vat learns of its block, and what clients learn of the vat. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class VatEventsTest {
  private Town town;

  @BeforeAll
  void start(@TempDir Path directory) {
    town = new Town(directory);
    town.deploy(TestChain.ALICE, "shop");
  }

  @AfterAll
  void stop() {
    town.close();
  }

  @Test
  void aCallAndAReadHaveTheirBlocksHeightAndTime() {
    QueryOutcomeResponse outcome =
        town.chain.settle(TestChain.BOB, Town.call("shop", "whoAmI", ""));
    long height = outcome.getQueuedHeight();
    town.chain.block();
    QueryCallRequest read =
        QueryCallRequest.newBuilder()
            .setVat("shop")
            .setMethod("whoAmI")
            .setSender(TestChain.BOB.address().toString())
            .build();

    JsonNode caller = Json.parse("the result", outcome.getResult());
    assertThat(caller.path("next").asLong()).isEqualTo(height + 1);
    assertThat(caller.path("deadline").asLong()).isEqualTo(TestChain.GENESIS_SECONDS + height + 10);
    assertThat(town.chain.abci().query(QueryGrpc.getCallMethod(), read, height).getResult())
        .isEqualTo(outcome.getResult());
  }

  @Test
  void anEventNamesItsVatAndItsCall() {
    String bid = "'chain', 'emit', ['bid', {'who': 'bob\\ud800', 'amount': 5, 'sealed': true}]";
    assertThat(
            town.events(
                "vat.",
                Town.call("shop", "send", bid),
                Town.call("shop", "post", "1, 'chain', 'emit', ['transfer']")))
        .containsExactly(
            "vat.shop type=bid amount=5 sealed=true who=bob? tx_hash=HASH msg_index~0",
            "vat.shop type=transfer tx_hash=HASH msg_index~1");
  }

  static Stream<Arguments> badEvents() {
    String many = IntStream.range(0, 17).mapToObj("'k%d': 1"::formatted).collect(joining(","));
    return Stream.of(
        Arguments.of("''", "1 to 64 letters"),
        Arguments.of("'" + "t".repeat(65) + "'", "1 to 64 letters"),
        Arguments.of("7", "must be a string"),
        Arguments.of("'a', {'b.type': 'c'}", "1 to 64 letters"),
        Arguments.of("'a', {'type': 'c'}", "the chain's to set"),
        Arguments.of("'a', {'tx_hash': 'c'}", "the chain's to set"),
        Arguments.of("'a', {'b': null}", "\"b\" must be a string"),
        Arguments.of("'a', {'b': '$self'}", "\"b\" must be a string"),
        Arguments.of("'a', {'b': '" + "x".repeat(1025) + "'}", "over 1024 characters"),
        Arguments.of("'a', {" + many + "}", "up to 16 values"),
        Arguments.of("'a', ['b']", "a record"));
  }

  @ParameterizedTest
  @MethodSource("badEvents")
  void aBadEventIsRefused(String args, String problem) {
    assertThat(town.refusal("shop", "'chain', 'emit', [" + args + "]")).contains(problem);
  }

  @Test
  void anEventIsBilledByItsSize() {
    String events = "100, 'chain', 'emit', ['a', {'b': '%s'}]";
    // At 10,000 computrons for a coin.
    assertThat(costOf(events.formatted("x".repeat(1000))) - costOf(events.formatted("")))
        .isBetween(2000L, 3000L);
  }

  @Test
  void oneDeliveryEmitsOnlySoMuchOnCredit() {
    MsgDeploy deploy = Careless.deployment(TestChain.ALICE.address(), "poor", Town.BUNDLE.id());
    town.payer.settle(town.payer.sign(TestChain.ALICE, 3_000_000, deploy));
    String attributes =
        IntStream.range(0, 16).mapToObj(key -> "'k" + key + "': '$long'").collect(joining(","));
    town.send("poor", "'self', 'take', ['long', '" + "x".repeat(1000) + "']");

    MsgCall flood = Town.call("poor", "post", "400, 'chain', 'emit', ['a', {" + attributes + "}]");
    assertThat(town.events("vat.", flood)).isNotEmpty().hasSizeLessThan(400);
    try (StoreView state = town.chain.node().chain().view(0)) {
      // The limit of a delivery, and the event that passed it.
      assertThat(-Billing.ACCOUNTS.get(state, Bytes.of("poor")).credit())
          .isBetween(300_000_000L, 304_000_000L);
    }

    town.payer.fund("poor", "1000000ubld");
    town.payer.runUntil(() -> town.heard("poor").contains("owes too much"));
  }

  @Test
  void theEventsOfTheGenesisAreInTheFirstBlockAlone(@TempDir Path directory) {
    String parameters = "{\"greeting\": \"hello\"}";
    Genesis genesis =
        TestChain.GENESIS
            .withBundle("citizen", Json.parse("a bundle", Town.BUNDLE.json().text()))
            .withVat(
                new VatSpec(
                    "first", new Code.JavaScript("citizen"), parameters, true, false, true));

    try (TestChain chain = new TestChain(directory, TestChain.CONFIG, Disk.SCRATCH)) {
      chain.abci().initChain(TestChain.initChain(genesis).build());
      assertThat(chain.block().getEventsList()).extracting("type").containsOnlyOnce("vat.first");
      assertThat(chain.block().getEventsList()).extracting("type").doesNotContain("vat.first");
    }
  }

  @Test
  void anOutcomeNamesItsCallInWhicheverBlockItSettles() {
    String bob = " sender=" + TestChain.BOB.address() + " vat=shop method=";
    List<Coin> coins = Coins.parse("5uist").toProto();

    assertThat(
            town.events(
                "vat_outcome",
                Town.call("shop", "send", "'chain', 'getBalance', ['none']"),
                Town.call("shop", "post", "0").toBuilder().addAllFunds(coins).build(),
                Town.call("shop", "heard", "").toBuilder().addAllFunds(coins).build()))
        .containsExactlyInAnyOrder(
            "vat_outcome tx_hash=HASH msg_index~0" + bob + "send state=fulfilled result~\"0\"",
            "vat_outcome tx_hash=HASH msg_index~1"
                + bob
                + "post state=fulfilled result~null kept_funds~5uist",
            "vat_outcome tx_hash=HASH msg_index~2"
                + bob
                + "heard state=rejected result~the method \"heard\" takes no coins: the vat must publish it with the option payable refunded_funds~5uist");
  }

  @Test
  void aLongResultIsLeftToTheQuery() {
    town.deploy(TestChain.AUTHORITY, "wordy");
    town.send("wordy", "'self', 'hear', ['" + "x".repeat(4096) + "']");
    assertThat(town.events("vat_outcome", Town.call("wordy", "heard", "")))
        .singleElement()
        .asString()
        .endsWith("method=heard state=fulfilled");
  }

  @Test
  void aPayoutNamesItsVatItsRecipientAndItsCall() {
    Address alice = TestChain.ALICE.address();
    String pay =
        "1, 'chain', 'pay', ['" + alice + "', [{'denom': 'uist', 'amount': %d}], 'FORGED/0']";
    MsgCall funded =
        Town.call("shop", "post", pay.formatted(3)).toBuilder()
            .addAllFunds(Coins.parse("3uist").toProto())
            .build();

    assertThat(town.events("vat_pay", funded, Town.call("shop", "post", pay.formatted(999))))
        .containsExactly(
            "vat_pay vat=shop recipient=" + alice + " amount=3uist tx_hash=HASH msg_index~0");
  }

  @Test
  void aQueryShowsWhatAVatRuns() {
    assertThat(town.payer.vat("shop").getBundleId()).isEqualTo(Town.BUNDLE.id());
    assertThat(town.payer.vat("teller").getJava()).isEqualTo("teller");

    town.chain.fulfil(TestChain.AUTHORITY, Bookkeeper.install());
    town.chain.fulfil(
        TestChain.AUTHORITY,
        Careless.deployment(TestChain.AUTHORITY.address(), "changing", Bookkeeper.BUNDLE.id()));
    MsgUpgrade upgrade =
        Bookkeeper.upgrade().toBuilder().setVat("changing").setBundleId(Town.BUNDLE.id()).build();
    assertThat(town.events("vat_outcome", town.chain.sign(TestChain.AUTHORITY, upgrade)))
        .singleElement()
        .asString()
        .endsWith("vat=changing state=fulfilled result~{\"incarnationNumber\":1}");
    assertThat(town.payer.vat("changing").getBundleId()).isEqualTo(Town.BUNDLE.id());
  }

  private long costOf(String posts) {
    long before = paidForWork();
    assertThat(town.events("vat.", Town.call("shop", "post", posts))).hasSize(100);
    return paidForWork() - before;
  }

  private long paidForWork() {
    return Coins.parse(town.payer.funds("shop").getPaidForWork()).amountOf("ubld").longValueExact();
  }
}
