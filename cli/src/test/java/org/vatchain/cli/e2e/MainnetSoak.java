package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.genesis.AgoricConfig;
import org.vatchain.app.vbank.VbankModule;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.swingset.MsgWalletSpendAction;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.testnet.Join;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;
import org.vatchain.testnet.TestnetPlan;

/** The config of Agoric's mainnet, on four validators that are killed while users trade. */
class MainnetSoak {
  private static final String ATOM =
      "ibc/BA313C4A19DFBF943586C0387E6B11286F9E416B4DD27574E6909CABE0E342FA";
  private static final String USDC =
      "ibc/295548A78785A1007F232DE286149A6FF512F180AF5657780FC89C009E2C348F";
  private static final long UNIT = 1_000_000;
  private static final long FIRST_IST = 250_000;
  private static final long SNAPSHOT_INTERVAL = 100;
  private static final int SWAPS_PER_ROUND = 10;
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  @TempDir Path directory;
  private Shell shell;
  private Testnet testnet;

  @BeforeEach
  void start() {
    shell = new Shell(directory);
    Path home = directory.resolve("net");
    // Five nodes with fifty engines each would need more memory than most machines have.
    AppConfig usual =
        AppConfig.DEFAULT
            .with(AppConfig.SNAPSHOT_INTERVAL, SNAPSHOT_INTERVAL)
            .with(AppConfig.VATS_ONLINE_MAX, 20L);
    testnet =
        Testnet.create(
            home,
            new TestnetPlan(
                "mainnet-like",
                List.of(usual, usual, usual.with(AppConfig.SERIAL, true), usual),
                demo -> DemoChain.withAgoric(demo, AgoricConfig.find("main-vaults")),
                false,
                Shell.freePorts(),
                Duration.ofSeconds(1),
                null));
    testnet.startAll(Shell.VATD);
  }

  @AfterEach
  void stop() {
    testnet.stopAll();
    shell.close();
  }

  @Test
  void aVaultOpensAndNoSwapIsLostToAKill() {
    openVault();
    int rounds = testnet.nodes().size();
    for (int round = 0; round < rounds; round++) {
      swapWhileKilling(round);
    }

    TestnetNode joined = Join.run(testnet, Shell.VATD, List.of());
    try (NodeClient node = joined.connect()) {
      assertThat(node.vats().status().getEarliestHeight())
          .isGreaterThanOrEqualTo(SNAPSHOT_INTERVAL);
    }
    List<String> last = swap(joined, "last");
    awaitOutcomes(joined, last);

    long swapped = (rounds + 1L) * SWAPS_PER_ROUND * UNIT;
    try (NodeClient node = joined.connect()) {
      for (String account : List.of("bob", "carol")) {
        assertThat(gain(node, account, USDC)).isEqualTo(-swapped);
        assertThat(gain(node, account, "uist")).isEqualTo(swapped + FIRST_IST);
      }
      assertThat(node.cosmos().balances(VbankModule.INSIDE).amountOf(USDC)).isEqualTo(2 * swapped);
    }
    // CometBFT stops a node whose app hash differs.
    long height = testnet.height();
    for (TestnetNode node : testnet.nodes()) {
      assertThat(Poll.within(PATIENCE, () -> node.height() > height + 1)).as(node.name()).isTrue();
    }
  }

  private void openVault() {
    Path script = Path.of("src/test/agoric/open-vaults.js").toAbsolutePath();
    vatd("tx authority core-eval --timeout 5m --from authority "
            + shell.write("all.json", "true")
            + " "
            + script)
        .ok();
    try (NodeClient node = testnet.node("0").connect()) {
      Offers offers = new Offers(node);
      String action =
          offers.action(
              "vault",
              "{'source': 'agoricContract', 'instancePath': ['VaultFactory'], 'callPipe': [['getCollateralManager', [%s]], ['makeVaultInvitation']]}"
                  .formatted(offers.named("brand", "ATOM")),
              "'Collateral': " + offers.amount("ATOM", 10 * UNIT),
              "'Minted': " + offers.amount("IST", 20 * UNIT));
      vatd("tx wallet send --from alice " + shell.write("vault.json", action)).ok();

      assertThat(Poll.within(PATIENCE, () -> gain(node, "alice", "uist") == 20 * UNIT + FIRST_IST))
          .isTrue();
      assertThat(gain(node, "alice", ATOM)).isEqualTo(-10 * UNIT);
      JsonNode vault =
          Offers.latest(node, "published.vaultFactory.managers.manager0.vaults.vault0");
      assertThat(vault.at("/body/vaultState").asText()).isEqualTo("active");
    }
  }

  private void swapWhileKilling(int round) {
    TestnetNode victim = testnet.nodes().get(round);
    List<String> sent = swap(victim, "round" + round);
    try (NodeClient node = victim.connect()) {
      assertThat(pending(node, sent)).as("the offers under way").isPositive();
    }
    victim.process().kill();
    testnet.start(Shell.VATD, victim);
    awaitOutcomes(victim, sent);
  }

  /** Returns the transactions' hashes, once the last is in a block. */
  private List<String> swap(TestnetNode through, String label) {
    try (NodeClient node = through.connect()) {
      List<String> hashes =
          Stream.of("bob", "carol")
              .map(account -> node.cosmos().broadcast(swaps(node, account, label)).getTxhash())
              .toList();
      assertThat(
              Poll.within(
                  PATIENCE,
                  () ->
                      hashes.stream()
                          .allMatch(hash -> node.cosmos().transaction(hash).isPresent())))
          .isTrue();
      return hashes;
    }
  }

  private ByteString swaps(NodeClient node, String name, String label) {
    PrivateKey key = testnet.key(name);
    Offers offers = new Offers(node);
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < SWAPS_PER_ROUND; i++) {
      String action =
          offers.action(
              label + "-" + i,
              offers.fromContract("psm-IST-USDC_axl", "makeWantMintedInvitation"),
              "'In': " + offers.amount("USDC_axl", UNIT),
              "'Out': " + offers.amount("IST", UNIT));
      messages.add(
          MsgWalletSpendAction.newBuilder()
              .setOwner(key.address().toByteString())
              .setSpendAction(action)
              .build());
    }
    BaseAccount account = node.cosmos().account(key.address());
    return new TxSigner(key, testnet.manifest().chainId(), account.getAccountNumber())
        .sign(
            TxSigner.body(messages, ""),
            account.getSequence(),
            TxSigner.fee(2_000_000, Coins.parse("100000ubld")));
  }

  private static void awaitOutcomes(TestnetNode at, List<String> hashes) {
    try (NodeClient node = at.connect()) {
      assertThat(Poll.within(PATIENCE, () -> pending(node, hashes) == 0)).isTrue();
      // A wallet deposits the payouts after that.
      assertThat(Poll.within(PATIENCE, () -> node.vats().status().getBacklog() == 0)).isTrue();
    }
  }

  private static long pending(NodeClient node, List<String> hashes) {
    return hashes.stream()
        .flatMap(
            hash ->
                IntStream.range(0, SWAPS_PER_ROUND)
                    .mapToObj(i -> node.vats().outcome(hash, i).orElseThrow()))
        .filter(outcome -> outcome.getState() == QueryOutcomeResponse.State.PENDING)
        .count();
  }

  private long gain(NodeClient node, String account, String denom) {
    return node.cosmos()
        .balances(testnet.key(account).address())
        .amountOf(denom)
        .subtract(DemoChain.FUNDS.amountOf(DemoChain.DENOM))
        .longValueExact();
  }

  private Shell.Result vatd(String command) {
    return shell.vatd(command + " --home", testnet.directory());
  }
}
