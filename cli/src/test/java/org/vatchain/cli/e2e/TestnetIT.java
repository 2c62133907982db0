package org.vatchain.cli.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.math.BigInteger;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.keys.HdPath;
import org.vatchain.client.keys.Mnemonic;
import org.vatchain.client.trust.TrustFile;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometRpc;
import org.vatchain.node.cometbft.GoProgram;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.node.dev.DevAccounts;
import org.vatchain.testnet.Load;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetManifest;
import org.vatchain.testnet.TestnetNode;

/**
 * Four validators on real CometBFT: node1 and node3 over gRPC, the others over the socket, and
 * node2 serial. Starting them is slow, so the tests share them, and tell one story in order. The
 * nodes run with only Java on the PATH.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TestnetIT {
  private static final GoProgram GRPCURL =
      new GoProgram(
          "grpcurl", "v1.9.3", "go install github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.3", "");
  private static final Path PACKAGES = Path.of("../npm").toAbsolutePath();
  private static final Path CLIENT = Path.of("../examples/client").toAbsolutePath();
  private static final int CALLS_PER_SECOND = 8;
  private static final int BLOCKS = Size.of(15, 50);

  @TempDir static Path directory;
  private static Shell shell;
  private static Shell bare;
  private static Path home;
  private static Testnet testnet;
  private static Path grpcurl;

  @BeforeAll
  static void start() {
    shell = new Shell(directory);
    bare = Shell.withOnlyJava(directory);
    bare.export("VATD_COMETBFT", CometBinary.pinned().executable());
    home = directory.resolve("a testnet");
    // These come first, so that they do not compete with the validators for the processor.
    grpcurl = GRPCURL.installed();
    shell.installPackages(PACKAGES);
    shell.installPackages(CLIENT);
    shell.run("npm", "run", "--prefix", CLIENT, "check").ok();

    String up = "testnet up --validators 4 --grpc-nodes 1,3 --serial-nodes 2 --block-time 250ms";
    onTestnet(up + " --base-port " + Shell.freePorts()).ok();
    testnet = Testnet.open(home);
  }

  @AfterAll
  static void stop() {
    if (Testnet.existsIn(home)) {
      Testnet.open(home).stopAll();
    }
    shell.close();
    bare.close();
  }

  @Test
  @Order(1)
  void theManifestHasWhatScriptsNeed() {
    JsonNode manifest = HomeFiles.readJson(home.resolve("testnet.json"), JsonNode.class);
    HdPath path = new HdPath(manifest.path("hdPath").asText());
    assertThat(manifest.path("nodes")).hasSize(4);
    assertThat(new CometRpc(manifest.at("/nodes/3/rpc").asText()).status().chainId())
        .isEqualTo(manifest.path("chainId").asText());

    assertThat(manifest.path("accounts")).isNotEmpty();
    try (NodeClient node =
        NodeClient.connect(AppConfig.address(manifest.at("/nodes/0/grpc").asText()))) {
      for (JsonNode account : manifest.path("accounts")) {
        Address address = Mnemonic.parse(account.path("mnemonic").asText()).derive(path).address();
        assertThat(account.path("address").asText())
            .isEqualTo(address.toString())
            .startsWith(manifest.path("prefix").asText() + "1");
        assertThat(node.cosmos().balances(address).amountOf(manifest.path("denom").asText()))
            .isGreaterThanOrEqualTo(BigInteger.TEN.pow(9));
      }
    }
  }

  @Test
  @Order(1)
  void walletsAndExplorersReadTheBlocks() {
    BlockRequests.allSucceedOn(testnet.node("0"));
  }

  @Test
  @Order(2)
  void validatorsAgreeThroughBlocksOfCalls() {
    long first = testnet.height();
    Load load = new Load(testnet, CALLS_PER_SECOND);
    Load.Tally tally;
    try {
      awaitHeight(first + BLOCKS);
      while (blocksWithCalls(first) < BLOCKS) {
        awaitHeight(testnet.height() + 5);
        assertThat(testnet.height()).isLessThan(first + 10L * BLOCKS);
      }
    } finally {
      tally = load.stop();
    }

    assertThat(tally.fulfilled()).isEqualTo(tally.sent()).isGreaterThanOrEqualTo(BLOCKS);
    assertAgreementSince(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"node0", "node1"})
  @Order(3)
  void aNodeKilledUnderLoadRejoinsWithNoRepair(String name) {
    TestnetNode victim = testnet.node(name);
    long first = testnet.height();
    Load load = new Load(testnet, CALLS_PER_SECOND);
    Load.Tally tally;
    try {
      awaitHeight(first + 4);
      onTestnet("testnet kill " + name).ok();
      assertThatThrownBy(() -> victim.rpc().status()).hasMessageContaining("no CometBFT answers");
      awaitHeight(testnet.height() + 4);

      onTestnet("testnet restart " + name).ok();
      awaitSignature(victim);
    } finally {
      tally = load.stop();
    }

    assertThat(tally.fulfilled()).isPositive();
    assertThat(tally.rejected()).isZero();
    assertAgreementSince(first);
  }

  @Test
  @Order(4)
  void theAppHashIsTheOneInTheNextHeader() {
    TestnetNode node = testnet.node("node3");
    awaitHeight(5);
    long height = node.height() - 3;
    String inHeader = node.rpc().header(height + 1).appHash();

    JsonNode byVatd =
        shell
            .vatd("query app-hash --output json --height", height, "--grpc", node.grpcAddress())
            .json();
    assertThat(byVatd.path("height").longValue()).isEqualTo(height);
    assertThat(byVatd.path("appHash").asText()).isEqualTo(inHeader).matches("[0-9A-F]{64}");
    assertThat(byVatd.path("kernelHash").asText()).matches("[0-9A-F]{64}");
    assertThat(byVatd.path("vats").findValuesAsText("name")).contains("counter", "token");

    JsonNode byReflection =
        shell
            .run(
                grpcurl,
                "-plaintext",
                "-d",
                Json.object().put("height", height),
                node.grpcAddress(),
                "vatchain.v1.Query/AppHash")
            .json();
    assertThat(byReflection.path("app_hash").asText()).isEqualTo(inHeader);
    assertThat(byReflection.path("vats")).isEqualTo(byVatd.path("vats"));
  }

  @Test
  @Order(5)
  void aProofLeadsToTheHeaderAndToNoOtherHash() {
    JsonNode vat = onTestnet("query vat counter --prove -o json").json();
    assertThat(vat.path("bundleId").asText())
        .startsWith("b1-")
        .isEqualTo(asClient("query vat counter -o json").json().path("bundleId").asText());
    long height = vat.at("/proved/height").asLong();
    CometRpc other = testnet.node("node2").rpc();
    awaitHeight(height + 2);
    assertThat(vat.at("/proved/appHash").asText()).isEqualTo(other.header(height + 1).appHash());
    assertThat(vat.at("/proved/header/hash").asText())
        .isEqualTo(other.header(height + 1).blockHash());
    assertThat(vat.at("/proved/header/verified").asBoolean()).isTrue();
    assertThat(asClient("query app-hash -o json --height " + height).json().findValues("hash"))
        .contains(vat.path("hash"));

    String wrong = "--height " + height + " --app-hash " + other.header(2).appHash();
    assertThat(asClient("query vat counter " + wrong).complaint()).contains("proof is not valid");
  }

  @Test
  @Order(6)
  void aVatsEventsAreFollowedAndFound() throws InterruptedException {
    JsonNode manifest = HomeFiles.readJson(home.resolve("testnet.json"), JsonNode.class);
    String payee = manifest.at("/accounts/0/address").asText();
    Path citizen = Path.of("../abci-app/src/test/js/citizen.js").toAbsolutePath();
    shell.vatd("tx deploy shop", citizen, "--from=authority", "--home", home).ok();
    String post = "tx call shop post 1 chain %s --from=authority";
    String rpc = manifest.at("/nodes/0/rpc").asText();

    try (Subscription bids = new Subscription(rpc, "vat.shop.type='bid' AND vat.shop.amount>4");
        Subscription payouts = new Subscription(rpc, "vat_pay.recipient='" + payee + "'")) {
      asClient(post.formatted("emit [\"bid\",{\"amount\":4}]")).ok();
      asClient(post.formatted("emit [\"bid\",{\"amount\":5}]")).ok();
      asClient(
              post.formatted(
                  "pay [\"" + payee + "\",[{\"denom\":\"ubld\",\"amount\":3}]] --funds=3ubld"))
          .ok();
      String bid = bids.nextHeight();
      String paid = payouts.nextHeight();
      awaitHeight(Long.parseLong(paid) + 2);
      String hash = eventOf(paid, "vat_pay").get("tx_hash");

      assertThat(eventOf(bid, "vat.shop")).containsEntry("amount", "5");
      assertThat(search("vat.shop.type='bid' AND vat.shop.amount>4")).containsExactly(bid);
      assertThat(search("vat_pay.vat='shop' AND vat_pay.recipient='" + payee + "'"))
          .containsExactly(paid);
      assertThat(search("vat_outcome.tx_hash='" + hash + "'")).containsExactly(paid);
      assertThat(eventOf(paid, "vat_outcome")).containsEntry("kept_funds", "3ubld");
      String sender = eventOf(paid, "vat_outcome").get("sender");
      assertThat(search("vat_outcome.vat='shop' AND vat_outcome.sender='" + sender + "'"))
          .hasSize(4);
    }
  }

  @Test
  @Order(6)
  void cosmJsWorksAloneAndWithTheClient() {
    Path manifest = TestnetManifest.fileIn(home);
    String deploy = "tx deploy --from=authority";
    shell.quickVatd(deploy, "board", PACKAGES.resolve("test/board.js"), "--home", home).ok();
    shell.quickVatd(deploy, "guestbook", CLIENT.resolve("guestbook.js"), "--home", home).ok();

    shell.run("env", "TESTNET=" + manifest, "npm", "test", "--prefix", PACKAGES).testsPassed();
    assertThat(shell.run("node", CLIENT.resolve("sign.js"), manifest, "Hello").ok())
        .startsWith("signed as number 1\nblock ")
        .endsWith("\"text\":\"Hello\"}");
    assertThat(asClient("query vstorage data published.guestbook --prove").ok()).contains("Hello");
  }

  @Test
  @Order(7)
  void aFifthValidatorJoinsByStateSyncAndAnotherIsRemoved() {
    TestnetNode fifth =
        testnet.node(onTestnet("testnet join -o json").json().path("name").asText());
    assertThat(fifth.rpc().status().earliestHeight()).isGreaterThan(1);
    String key = shell.vatd("comet show-validator --home", fifth.home().root()).ok();
    assertThat(asClient("tx authority set-validator " + key + " --from alice").complaint())
        .contains("authority");

    for (String name : DemoChain.ACCOUNTS) {
      assertThat(DevAccounts.ADDRESSES).contains(DevAccounts.key(name).address().toString());
    }
    String devBob = DevAccounts.key("bob").address().toString();
    assertThat(asClient("tx authority hand-over " + devBob + " --from authority").complaint())
        .contains("whose key everybody has");

    onTestnet("tx authority set-validator " + key + " --name node4 --from authority").ok();
    awaitSignature(fifth);

    String leaving = new CometHome(testnet.node("node2").home()).validatorKey().base64();
    long removedAt =
        asClient("tx authority remove-validator " + leaving + " --from authority -o json")
            .json()
            .path("height")
            .asLong();
    awaitHeight(removedAt + 4);
    assertThat(fifth.rpc().get("validators?height=" + (removedAt + 2)).findValuesAsText("address"))
        .hasSize(4)
        .contains(validatorAddress(fifth))
        .doesNotContain(validatorAddress(testnet.node("node2")));
    assertAgreementSince(removedAt);
    assertThatOnlyATrustedBlockProves(fifth);
  }

  @Test
  @Order(8)
  void loadStatusAndDownDoAsTheySay() {
    JsonNode load = onTestnet("testnet load --seconds 2 -o json").json();
    assertThat(load.path("fulfilled").asLong()).isPositive().isEqualTo(load.path("sent").asLong());

    JsonNode status = onTestnet("testnet status -o json").json();
    assertThat(status.path("agree").asBoolean()).isTrue();
    assertThat(status.findValuesAsText("state")).containsOnly("running");
    assertThat(status.findValuesAsText("abci")).startsWith("socket", "grpc", "socket", "grpc");

    onTestnet("testnet down").ok();
    assertThat(asClient("testnet status -o json").json().findValuesAsText("state"))
        .containsOnly("stopped");
    for (TestnetNode node : testnet.nodes()) {
      assertThatThrownBy(() -> node.rpc().status()).hasMessageContaining("no CometBFT answers");
    }
  }

  private static Shell.Result onTestnet(String command) {
    return bare.vatd(command, "--home", home);
  }

  private static Shell.Result asClient(String command) {
    return bare.quickVatd(command, "--home", home);
  }

  private static List<String> search(String query) {
    String quoted = URLEncoder.encode(Json.string(query), UTF_8);
    JsonNode blocks =
        testnet.node("node0").rpc().get("block_search?query=" + quoted).path("blocks");
    return Streams.stream(blocks).map(each -> each.at("/block/header/height").asText()).toList();
  }

  /** The attributes of a block's one event of a type. */
  private static Map<String, String> eventOf(String height, String type) {
    JsonNode results = testnet.node("node0").rpc().get("block_results?height=" + height);
    return Streams.stream(results.path("finalize_block_events"))
        .filter(event -> event.path("type").asText().equals(type))
        .flatMap(event -> Streams.stream(event.path("attributes")))
        .collect(
            Collectors.toMap(
                each -> each.path("key").asText(), each -> each.path("value").asText()));
  }

  private static long blocksWithCalls(long first) {
    CometRpc rpc = testnet.node("node0").rpc();
    return LongStream.rangeClosed(first, rpc.status().height())
        .filter(height -> !rpc.get("block?height=" + height).at("/block/data/txs").isEmpty())
        .count();
  }

  /** Each node's application, asked itself, gives the hashes that the validators signed. */
  private static void assertAgreementSince(long first) {
    long last = testnet.height();
    awaitHeight(last + 1);
    for (TestnetNode node : testnet.nodes()) {
      CometRpc rpc = node.rpc();
      try (NodeClient client = node.connect()) {
        for (long height = first; height <= last; height++) {
          assertThat(client.vats().appHash(height).getAppHash())
              .as("%s at height %s", node.name(), height)
              .isEqualTo(rpc.header(height + 1).appHash());
        }
      }
    }
  }

  /** From a home of no node's, across both changes of the validators. */
  private static void assertThatOnlyATrustedBlockProves(TestnetNode joined) {
    TestnetNode node = testnet.node("node0");
    String prove = "query vat counter --prove -o json --home stranger --grpc " + node.grpcAddress();
    String trust = " --trust-height 2 --trust-hash ";
    assertThat(shell.vatd(prove).complaint()).contains("no block is trusted yet");
    assertThat(shell.vatd(prove + trust + node.rpc().header(3).blockHash()).complaint())
        .contains("not the trusted");
    shell.vatd(prove + trust + node.rpc().header(2).blockHash()).ok();
    long remembered = new TrustFile(directory.resolve("stranger")).read().orElseThrow().height();
    assertThat(remembered).isGreaterThan(joined.rpc().status().earliestHeight());
    JsonNode earlier = shell.vatd(prove + " --height " + (remembered - 4)).json();
    assertThat(earlier.at("/proved/header/verified").asBoolean()).isTrue();
  }

  /** Waits for every node that is running. */
  private static void awaitHeight(long height) {
    for (TestnetNode node : testnet.nodes()) {
      assertThat(Poll.within(Shell.PATIENCE, () -> !node.isRunning() || node.height() >= height))
          .as(() -> TextFiles.read(node.process().logFile()))
          .isTrue();
    }
  }

  /** Waits until another node holds this one's signature of a new block. */
  private static void awaitSignature(TestnetNode signer) {
    CometRpc witness = testnet.node("node3").rpc();
    long after = witness.status().height();
    BooleanSupplier signed =
        () -> {
          long latest = witness.status().height() - 1;
          return latest > after
              && Commits.signers(witness, latest).contains(validatorAddress(signer));
        };
    assertThat(Poll.within(Shell.PATIENCE, signed))
        .as(() -> TextFiles.read(signer.process().logFile()))
        .isTrue();
  }

  private static String validatorAddress(TestnetNode node) {
    return new CometHome(node.home()).validatorKey().address();
  }
}
