package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.Poll;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometRpc;
import org.vatchain.proto.comet.Commit;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetManifest;
import org.vatchain.testnet.TestnetNode;

/** A staked testnet on real CometBFT. The tests share it, and tell one story in order. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StakingIT {
  private static final Path PACKAGES = Path.of("../npm").toAbsolutePath();
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  @TempDir static Path directory;

  private static Shell shell;
  private static Path home;
  private static Testnet testnet;

  @BeforeAll
  static void start() {
    shell = new Shell(directory);
    home = directory.resolve("net");
    shell.installPackages(PACKAGES);
    shell
        .vatd(
            "testnet up --staking --validators 2 --block-time 400ms --home",
            home,
            "--base-port",
            Shell.freePorts())
        .ok();
    testnet = Testnet.open(home);
    // With this the first can make blocks, and pass proposals, alone.
    vatd("tx staking delegate node0 900000000ubld --from node0");
  }

  @AfterAll
  static void stop() {
    if (Testnet.existsIn(home)) {
      Testnet.open(home).stopAll();
    }
    shell.close();
  }

  @Test
  @Order(1)
  void stockCosmJsStakesAndVotes() {
    shell
        .run(
            "env",
            "TESTNET=" + TestnetManifest.fileIn(home),
            "node",
            "--test",
            PACKAGES.resolve("test/staking.js"))
        .testsPassed();
  }

  @Test
  @Order(2)
  void walletsAndExplorersReadTheBlocks() {
    BlockRequests.allSucceedOn(testnet.node("0"));
  }

  @Test
  @Order(3)
  void aStoppedValidatorIsJailedAndUnjails() {
    TestnetNode node = testnet.node("1");
    node.process().stop();
    await(() -> validator("node1").path("jailed").asBoolean());
    assertThat(validator("node1").path("tokens").asLong()).isEqualTo(99_000_000);

    shell.vatd("testnet restart node1 --home", home).ok();
    await(() -> shell.quickVatd("tx slashing unjail --from node1 --home", home).status() == 0);
    await(() -> signs(node));
  }

  @Test
  @Order(4)
  void aDoubleSignerIsTombstoned() {
    TestnetNode node = testnet.node("1");
    ObjectNode call =
        Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", "broadcast_evidence");
    call.putObject("params").set("evidence", twoVotes(new CometHome(node.home())));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(testnet.node("0").listing().rpc()))
            .POST(HttpRequest.BodyPublishers.ofString(call.toString()));
    assertThat(send(request).body()).contains("\"hash\"");

    await(() -> !vatd("query evidence list").path("evidence").isEmpty());
    assertThat(validator("node1").path("tokens").asLong()).isEqualTo(94_050_000);
    assertThat(shell.quickVatd("tx slashing unjail --from node1 --home", home).complaint())
        .contains("jailed for ever");
    await(() -> !signs(node));
    node.process().stop();
  }

  @Test
  @Order(5)
  void aNewValidatorJoinsByStateSyncAndBonds() {
    TestnetNode node =
        testnet.node(shell.vatd("testnet join -o json --home", home).json().path("name").asText());
    assertThat(node.rpc().status().earliestHeight()).isGreaterThan(1);
    String key = new CometHome(node.home()).validatorKey().base64();
    Path file =
        shell.write(
            "validator.json", "{\"pubkey\": \"%s\", \"amount\": \"50000000ubld\"}".formatted(key));
    vatd("tx staking create-validator --from carol", file);
    await(() -> signs(node));
    await(
        () -> !vatd("query distribution commission carol").at("/commission/commission").isEmpty());
  }

  /** What the next release then does is {@code PlannedUpgradeTest}'s subject. */
  @Test
  @Order(6)
  void aProposalStopsTheChainForAnUpgrade() {
    List<TestnetNode> running = testnet.nodes().stream().filter(TestnetNode::isRunning).toList();
    long height = testnet.height() + 100;
    String id =
        vatd("tx authority software-upgrade v9.0.0 --propose Upgrade --deposit 10000000ubld"
                + " --from alice --upgrade-height "
                + height)
            .path("proposalId")
            .asText();
    vatd("tx gov vote " + id + " yes --from node0");
    await(() -> testnet.nodes().stream().noneMatch(TestnetNode::isRunning));
    for (TestnetNode node : running) {
      Home stopped = node.home();
      assertThat(stopped.upgradeInfo()).content().contains("v9.0.0", Long.toString(height));
      assertThat(shell.quickVatd("verify --home", stopped.root()).ok()).contains("is sound");
    }
  }

  /** Evidence that a validator has voted for two blocks at a recent height. */
  private static ObjectNode twoVotes(CometHome culprit) {
    CometRpc rpc = testnet.node("0").rpc();
    CometRpc.Header header = rpc.header(rpc.status().height() - 1);
    String address = culprit.validatorKey().address();
    JsonNode set = rpc.get("validators?height=" + header.height()).path("validators");
    int index = set.findValuesAsText("address").indexOf(address);
    ObjectNode evidence = Json.object().put("type", "tendermint/DuplicateVoteEvidence");
    ObjectNode value =
        evidence
            .putObject("value")
            .put(
                "TotalVotingPower",
                Long.toString(
                    set.findValues("voting_power").stream().mapToLong(JsonNode::asLong).sum()))
            .put("ValidatorPower", set.path(index).path("voting_power").asText())
            .put("Timestamp", header.time().toString());
    for (String letter : List.of("a", "b")) {
      ByteString hash = ByteString.fromHex(letter.repeat(64));
      Commit.Builder commit = Commit.newBuilder().setHeight(header.height());
      commit.getBlockIdBuilder().setHash(hash).getPartSetHeaderBuilder().setTotal(1).setHash(hash);
      byte[] signed =
          CometBytes.precommit(
              testnet.manifest().chainId(), commit.build(), Timestamps.fromSeconds(1));
      ObjectNode vote =
          value
              .putObject("vote_" + letter)
              .put("type", 2)
              .put("height", Long.toString(header.height()))
              .put("timestamp", "1970-01-01T00:00:01Z")
              .put("validator_address", address)
              .put("validator_index", index)
              .put("signature", culprit.signAsValidator(signed));
      vote.putObject("block_id")
          .put("hash", letter.repeat(64))
          .putObject("parts")
          .put("total", 1)
          .put("hash", letter.repeat(64));
    }
    return evidence;
  }

  private static boolean signs(TestnetNode node) {
    CometRpc rpc = testnet.node("0").rpc();
    return Commits.signers(rpc, rpc.status().height() - 1)
        .contains(new CometHome(node.home()).validatorKey().address());
  }

  private static JsonNode validator(String name) {
    return vatd("query staking validator " + name).path("validator");
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return HttpClient.newHttpClient()
        .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .join();
  }

  private static void await(BooleanSupplier condition) {
    assertThat(Poll.within(PATIENCE, condition)).isTrue();
  }

  @CanIgnoreReturnValue
  private static JsonNode vatd(String command, Object... more) {
    return shell.quickVatd(command + " -o json --home=" + home, more).json();
  }
}
