package org.vatchain.app.agoric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.swingset.Careless;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.app.testing.TestChain;
import org.vatchain.app.vbank.VbankModule;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.Vstorage;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgProvision;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** The host's side of Agoric's stack. {@code AgoricIT} runs the stack itself. */
class BridgeTest {
  private static final String VOUCHER = "ibc/" + "A".repeat(64);
  private static final Genesis GENESIS =
      TestChain.withParams("{\"anyone_may_deploy\": true}")
          .withMoreForAll(Coins.parse("50" + VOUCHER));

  private static final Bundle TINY =
      Bundler.bundle(List.of(Path.of("src/test/js/empty.js"))).get(0);

  @TempDir Path directory;
  private TestChain chain;

  @BeforeEach
  void start() {
    Genesis genesis =
        Bridged.addTo(GENESIS, Bridged.store("set", "'a', '1'"), Bridged.store("set", "'a', '2'"));
    chain = TestChain.start(directory.resolve("node"), TestChain.CONFIG, genesis);
  }

  @AfterEach
  void stop() {
    chain.close();
  }

  @Test
  void theGenesisRunsItsEvalsInOrderAndFailsWithOne() {
    assertThat(data("a")).isEqualTo("2");
    assertThat(eval("['argv']")).contains("{\"amount\":\"253000\",\"denom\":\"uist\"}");

    Genesis broken = Bridged.addTo(GENESIS, "['argv']", "['ibc', {}]");
    try (Chain other = TestChain.open(new Home(directory.resolve("other")), TestChain.CONFIG)) {
      assertThatThrownBy(() -> other.initChain(TestChain.initChain(broken).build()))
          .hasMessageContaining("core eval 2 failed: this chain has no bridge port ibc");
    }
  }

  @Test
  void priorityNeedsTheOwnersSignature() {
    eval(Bridged.store("set", "'highPrioritySenders." + ALICE.address() + "', 'oracle'"));
    Message own = Bridged.spend(ALICE);
    Message named =
        MsgExec.newBuilder()
            .setGrantee(BOB.address().toString())
            .addMsgs(Any.pack(own, "/"))
            .build();
    try (StoreView state = chain.node().chain().view(0)) {
      assertThat(List.of(chain.sign(ALICE, own), chain.sign(BOB, named)))
          .extracting(
              tx -> WalletAdmission.room((Transaction.Decoded) TestChain.RULES.decode(tx), state))
          .containsExactly(0L, 1L);
    }
  }

  @Test
  void aChainWithoutTheStackRefusesItsMessages() {
    try (TestChain plain = TestChain.start(directory.resolve("plain"))) {
      assertThat(plain.abci().check(plain.sign(ALICE, Bridged.spend(ALICE))).getLog())
          .contains("does not run Agoric's stack");
      assertThat(plain.run(AUTHORITY, Bridged.eval()).getLog())
          .contains("does not run Agoric's stack");
    }
  }

  @Test
  void firstActionsWaitForOneWalletAndFitTheStockClientsFee() {
    Coins before = chain.abci().balances(ALICE.address());
    TxSigner signer = new TxSigner(ALICE, TestChain.CHAIN_ID, 1);
    TxBody body = TxSigner.body(List.of(Bridged.spend(ALICE, "['work', 1]")), "");
    ByteString first = signer.sign(body, 0, TxSigner.fee(197_000, Coins.parse("30000ubld")));
    ByteString unpaid = signer.sign(body, 1, TxSigner.fee(197_000, Coins.NONE));
    chain.block(first, unpaid);

    assertThat(chain.outcome(first, 0).getResult()).isEqualTo("[1]");
    assertThat(chain.outcome(unpaid, 0).getResult()).isEqualTo("[1]");
    assertThat(chain.abci().balances(VbankModule.RESERVE)).hasToString("1000000ubld");
    assertThat(before.minus(chain.abci().balances(ALICE.address()))).hasToString("1040000ubld");
  }

  @Test
  void badMessagesAreRefusedWithTheirCause() {
    MsgProvision provision =
        MsgProvision.newBuilder()
            .setAddress(BOB.address().toByteString())
            .setSubmitter(ALICE.address().toByteString())
            .addPowerFlags("SMART_WALLET")
            .build();
    ImmutableMap.<Message, String>of(
            Bridged.spend(ALICE).toBuilder().setSpendAction("{}").build(), "must be capdata",
            Bridged.spend(ALICE, "[".repeat(40) + "]".repeat(40)), "nests deeper than 32",
            provision.toBuilder().addPowerFlags("REMOTE_WALLET").build(), "SMART_WALLET alone",
            provision.toBuilder().clearAddress().build(), "an address has 1 to 255 bytes",
            provision.toBuilder().setAddress(VbankModule.INSIDE.toByteString()).build(),
                "not allowed",
            Bridged.eval().toBuilder().setAuthority(ALICE.address().toString()).build(),
                "authority")
        .forEach(
            (message, cause) -> assertThat(chain.run(ALICE, message).getLog()).contains(cause));
    assertThat(chain.abci().balances(VbankModule.RESERVE)).isEqualTo(Coins.NONE);

    chain.fulfil(ALICE, provision);
    assertThat(data("published.wallet." + BOB.address())).contains("new");

    assertThat(chain.run(ALICE, provision).getLog()).contains("has a smart wallet already");

    eval(Bridged.grab(VbankModule.PROVISION, 1, "uist"));
    assertThat(chain.run(ALICE, Bridged.spend(ALICE)).getLog())
        .contains("sends uist to the provision pool");
  }

  @Test
  void aWalletThatIsNotMadeCostsNothingAndCanBeAskedForAgain() {
    MsgProvision provision =
        MsgProvision.newBuilder()
            .setNickname("unlucky")
            .setAddress(ALICE.address().toByteString())
            .setSubmitter(ALICE.address().toByteString())
            .addPowerFlags("SMART_WALLET")
            .build();
    Coins before = chain.abci().balances(ALICE.address());

    assertThat(chain.reject(ALICE, provision)).isEqualTo("the pool is dry");
    assertThat(before.minus(chain.abci().balances(ALICE.address()))).isEqualTo(TestChain.FEE);
    assertThat(chain.fulfil(ALICE, Bridged.spend(ALICE))).isEqualTo("[]");
  }

  @Test
  void aBlockTakesOnlySoManyWalletActionsAndBundles() {
    chain.fulfil(ALICE, Bridged.spend(ALICE));
    Message[] half = new Message[501];
    Arrays.fill(half, Bridged.spend(ALICE));
    assertThat(twice(half)).contains("at most 1000 actions may wait");

    Arrays.fill(half, install(ALICE, TINY));
    assertThat(twice(half)).contains("no room for 1 more of its 1000 bundles");
  }

  @Test
  void coinsInsideAndOutsideTheVatsAddUpToTheSupply() {
    Random random = new Random(1);
    List<Address> people = List.of(ALICE.address(), BOB.address(), VbankModule.RESERVE);
    for (int i = 0; i < 40; i++) {
      Address who = people.get(random.nextInt(people.size()));
      String denom = random.nextBoolean() ? "uist" : VOUCHER;
      int amount = random.nextInt(denom.equals("uist") ? 900 : 40);
      String step =
          random.nextBoolean()
              ? Bridged.grab(who, amount, denom)
              : Bridged.give(who, amount, denom);
      chain.settle(AUTHORITY, Bridged.eval(step));

      try (StoreView state = chain.node().chain().view(0)) {
        Bank bank = new Bank(new Accounts());
        List<Address> others =
            List.of(AUTHORITY.address(), VbankModule.PROVISION, VbankModule.INSIDE);
        assertThat(
                Streams.concat(people.stream(), others.stream())
                    .map(each -> bank.balance(state, each, denom))
                    .reduce(BigInteger.ZERO, BigInteger::add))
            .isEqualTo(bank.supply(state, denom));
        assertThat(bank.supply(state, VOUCHER)).isEqualTo(150);
      }
    }
  }

  @Test
  void theBankSaysWhyItRefusesAndTellsOfThePoolsDeposits() {
    ImmutableMap.of(
            Bridged.grab(BOB.address(), 1001, "uist"),
            "cannot grab 1001uist coins: insufficient funds",
            Bridged.grab(Bank.FEE_COLLECTOR, 1, "ubld"),
            "the sender is a module's account",
            Bridged.give(BOB.address(), 1, VOUCHER),
            "cannot give more of another chain's coins than have gone into vats",
            Bridged.give(BOB.address(), "-1", "uist"),
            "the amount must be a whole number of up to 256 bits, as text",
            Bridged.give(BOB.address(), BigInteger.TWO.pow(256).subtract(BigInteger.ONE), "uist"),
            "cannot give coins: the supply would be too large")
        .forEach(
            (step, text) ->
                assertThat(chain.reject(AUTHORITY, Bridged.eval(step))).isEqualTo(text));

    assertThat(eval(Bridged.give(VbankModule.PROVISION, 0, "uist")))
        .contains("\"amount\":\"250000\"");
    chain.run(BOB, TestChain.send(BOB, VbankModule.PROVISION, "5ubld,7uist"));
    assertThat(eval("['heard']")).isEqualTo("[[\"250007uist\"]]");
  }

  @Test
  void theStackTakesItsPathsFromVatsOfTheSameName() {
    MsgCall publish = TestChain.call(BOB, "ask", "[\"setValue\", [\"forged\", \"x\"]]").build();
    chain.fulfil(BOB, publish);
    eval(Bridged.store("append", "'published.teller.own', 'y'"), Bridged.store("set", "'a'"));

    assertThat(chain.abci().storageChildren("published.teller")).containsExactly("own");
    assertThat(chain.abci().storageChildren("")).containsExactly("published");
    assertThat(chain.reject(BOB, publish)).startsWith("PATH_TAKEN");
    assertThat(chain.run(BOB, Careless.deployment(BOB.address(), "wallet", "bridged")).getLog())
        .contains("Agoric's stack publishes under the name wallet");
  }

  @Test
  void aLoopEndsNoVatOfTheStack() {
    assertThat(chain.reject(ALICE, Bridged.spend(ALICE, "['loop']"))).contains("computrons");
    assertThat(chain.fulfil(ALICE, Bridged.spend(ALICE, "['work', 1]"))).isEqualTo("[1]");
  }

  @Test
  void oneSendersFloodHoldsUpNeitherAnotherWalletNorACall() {
    chain.fulfil(ALICE, Bridged.spend(ALICE));
    chain.fulfil(BOB, Bridged.spend(BOB));
    Message[] flood = new Message[65];
    Arrays.fill(flood, Bridged.spend(ALICE, "['work', 1000]"));
    ByteString flooding = chain.sign(ALICE, flood);
    chain.block(flooding);
    assertThat(chain.outcome(flooding, 64).getResult()).contains("64 actions waiting");

    QueryOutcomeResponse call = chain.settle(BOB, TestChain.call(BOB, "count", "[]").build());
    assertThat(call.getSettledHeight()).isEqualTo(call.getQueuedHeight());
    chain.fulfil(BOB, Bridged.spend(BOB));
    assertThat(chain.outcome(flooding, 63).getState())
        .isEqualTo(QueryOutcomeResponse.State.PENDING);
  }

  @Test
  void anyoneInstallsABundleAtItsPriceAndClientsHearOfIt() {
    chain.run(
        AUTHORITY,
        MsgUpdateParams.newBuilder()
            .setAuthority(AUTHORITY.address().toString())
            .setParams(SwingsetParams.DEFAULT.toProto())
            .build());
    Bundle bundle = TINY;
    MsgInstallBundle install = install(BOB, bundle);
    Coins before = chain.abci().balances(BOB.address());
    chain.block(
        new TxSigner(BOB, TestChain.CHAIN_ID, 2)
            .sign(TxSigner.body(List.of(install), ""), 0, TxSigner.fee(50_000_000, Coins.NONE)));

    assertThat(before.minus(chain.abci().balances(BOB.address())))
        .hasToString(1000 * (1 + bundle.json().size() / 100) + "ubld");
    JsonNode capData =
        Json.parse("a value", Json.parse("a cell", data("bundles")).at("/values/0").asText());
    assertThat(capData.path("body").asText())
        .isEqualTo(
            "#{\"endoZipBase64Sha512\":\"%s\",\"error\":null,\"installed\":true}",
            bundle.id().substring(3));
    assertThat(chain.run(BOB, Careless.deployment(BOB.address(), "mine", bundle.id())).getLog())
        .contains("deploy a vat");
  }

  /** Puts two such transactions in one block, and gives the second one's refusal. */
  private String twice(Message[] messages) {
    long sequence = chain.abci().account(ALICE.address()).orElseThrow().getSequence();
    ResponseFinalizeBlock block =
        chain.block(
            TestChain.sign(ALICE, sequence, messages),
            TestChain.sign(ALICE, sequence + 1, messages));
    assertThat(block.getTxResults(0).getLog()).isEmpty();
    return block.getTxResults(1).getLog();
  }

  private static MsgInstallBundle install(PrivateKey submitter, Bundle bundle) {
    return MsgInstallBundle.newBuilder()
        .setSubmitter(submitter.address().toByteString())
        .setBundle(bundle.json().text())
        .build();
  }

  private String eval(String... steps) {
    return chain.fulfil(AUTHORITY, Bridged.eval(steps));
  }

  private String data(String path) {
    try (StoreView state = chain.node().chain().view(0)) {
      return Vstorage.data(state, StoragePath.parse(path));
    }
  }
}
