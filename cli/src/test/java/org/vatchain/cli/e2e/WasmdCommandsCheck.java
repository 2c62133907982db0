package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.Poll;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.node.Node;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometProcess;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;

/**
 * wasmd's own command line, at {@code -Dvatchain.wasmd}, on a staked testnet that has its prefix.
 * The tests share the testnet, and tell one story in order.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WasmdCommandsCheck {
  private static final String KEYS = " --keyring-backend test";
  private static final String FEES = " --gas 400000 --fees 4000stake";

  private Shell shell;
  private Path home;
  private Testnet testnet;
  private String validator;

  @BeforeAll
  void start(@TempDir Path directory) {
    shell = new Shell(directory);
    home = directory.resolve("net");
    vatd(
        "testnet up --staking --prefix wasm --denom stake --validators 1 --block-time 200ms --base-port "
            + Shell.freePorts());
    testnet = Testnet.open(home);
    validator = ask("query staking validators").at("/validators/0/operator_address").asText();
    for (String name : List.of("ann", "ben", "newcomer")) {
      wasmd("keys add " + name + KEYS);
    }
    vatd(
        "tx bank multi-send alice %s %s 9000000000stake".formatted(address("ann"), address("ben")));
  }

  @AfterAll
  void stop() {
    if (Testnet.existsIn(home)) {
      Testnet.open(home).stopAll();
    }
    shell.close();
    Naming.DEFAULT.adopt();
  }

  @Test
  @Order(1)
  void delegatesAndWithdraws() {
    send(
        "tx staking delegate %s 1000000000stake --from ann --gas auto --gas-adjustment 1.3 --gas-prices 0.01stake"
            .formatted(validator));
    assertThat(
            ask("query staking delegation %s %s".formatted(address("ann"), validator))
                .at("/delegation_response/balance/amount")
                .asLong())
        .isEqualTo(1_000_000_000);
    JsonNode withdrawn =
        send(
            "tx distribution withdraw-rewards "
                + validator
                + " --from ann --sign-mode amino-json"
                + FEES);
    assertThat(attribute(withdrawn, "withdraw_rewards", "amount")).matches("[1-9][0-9]*stake");
  }

  /** One member has only vatd, so each tool reads the other's files. */
  @Test
  @Order(2)
  void signsAsTwoOfThree() {
    wasmd("keys add carol" + KEYS + " --pubkey " + vatd("keys show carol --pubkey"));
    wasmd("keys add board --multisig ann,ben,carol --multisig-threshold 2" + KEYS);
    String board = address("board");
    send("tx bank send ann " + board + " 1000000stake" + FEES);

    shell.write(
        "tx.json",
        onChain(
            "tx staking delegate %s 7stake --from %s --generate-only".formatted(validator, board)
                + FEES));
    shell.write("ann.json", onChain("tx sign tx.json --multisig board --from ann"));
    shell.write("carol.json", vatd("tx sign tx.json --from carol --multisig " + board));
    shell.write("signed.json", onChain("tx multisign tx.json board ann.json carol.json"));
    send("tx broadcast signed.json");

    assertThat(ask("query staking delegations " + board).findPath("amount").asLong()).isEqualTo(7);
    assertThat(ask("query auth account " + board).findPath("threshold").asInt()).isEqualTo(2);
  }

  @Test
  @Order(3)
  void grantsARightAndAnAllowance() {
    String newcomer = address("newcomer");
    send("tx authz grant " + newcomer + " send --spend-limit 9stake --from ann" + FEES);
    send("tx feegrant grant ann " + newcomer + " --period 3600 --period-limit 5000stake" + FEES);
    shell.write("send.json", onChain("tx bank send ann " + newcomer + " 4stake --generate-only"));
    send(
        "tx authz exec send.json --from newcomer --sign-mode amino-json --fee-granter "
            + address("ann")
            + FEES);

    assertThat(ask("query bank balances " + newcomer).findPath("amount").asLong()).isEqualTo(4);
    assertThat(ask("query authz grants-by-grantee " + newcomer).findPath("amount").asLong())
        .isEqualTo(5);
    assertThat(
            ask("query feegrant grants-by-grantee " + newcomer)
                .findPath("period_can_spend")
                .findPath("amount")
                .asLong())
        .isEqualTo(1000);
  }

  @Test
  @Order(4)
  void readsWhatVatdProposesAndANodeThatJoinsHasItAll() {
    vatd(
        "tx deploy greeter %s --propose Greet --deposit 1000000stake --from bob"
            .formatted(Vats.path("greeter.js")));
    vatd("tx gov deposit 1 9000000stake --from alice");
    vatd("tx gov weighted-vote 1 yes=0.9,abstain=0.1 --from node0");
    assertThat(ask("query gov tally 1").at("/tally/abstain_count").asLong()).isEqualTo(110_000_000);

    shell.write(
        "proposal.json",
        """
        {"title": "Ask", "summary": "Why?", "metadata": "none", "deposit": "200000stake"}""");
    vatd("tx gov submit-proposal proposal.json --from bob");
    assertThat(vatd("query gov proposals --proposal-status deposit-period --depositor bob"))
        .contains("title: Ask")
        .doesNotContain("Greet");
    vatd("tx gov cancel-proposal 2 --from bob");

    vatd("testnet join");
    String joined = " --grpc " + testnet.node("1").grpcAddress();
    assertThat(Poll.within(Shell.PATIENCE, () -> vatd("query vats" + joined).contains("greeter")))
        .isTrue();
    assertThat(vatd("tx call greeter greet you --from bob" + joined)).contains("Hello, you");
    assertThat(vatd("query auth account " + address("board") + joined)).contains("threshold: 2");
    assertThat(vatd("query authz grants-by-grantee " + address("newcomer") + joined))
        .contains("SendAuthorization");
    vatd("testnet status");
    vatd("testnet stop node1");
  }

  @Test
  @Order(5)
  void aProposalUpgradesTheChain() {
    long height = testnet.height() + 150;
    JsonNode proposed =
        send(
            "tx upgrade software-upgrade v9.0.0 --title Upgrade --summary Now --deposit 10000000stake"
                + " --no-validate --from ben --upgrade-height "
                + height
                + FEES);
    String id = attribute(proposed, "submit_proposal", "proposal_id");
    send("tx gov vote " + id + " yes --from ann" + FEES);
    assertThat(ask("query gov tally " + id).at("/tally/yes_count").asLong())
        .isEqualTo(1_000_000_000);

    TestnetNode node = testnet.node("0");
    assertThat(Poll.within(Shell.PATIENCE, () -> !node.isRunning())).isTrue();
    assertThat(node.home().upgradeInfo()).content().contains("v9.0.0");

    Release next = new Release("9.0.0", Version.APP + 1, Release.CURRENT.modules());
    AppConfig config = AppConfig.read(node.home().appToml());
    try (AppServer server = Node.start(node.home(), config, Disk.DURABLE, next);
        CometProcess ignored =
            new CometHome(node.home()).start(CometBinary.pinned(), config, List.of())) {
      assertThat(Poll.within(Shell.PATIENCE, () -> server.chain().tip().height() >= height + 3))
          .isTrue();
      assertThat(server.chain().tip().appVersion()).isEqualTo(next.appVersion());
      assertThat(ask("query gov proposal " + id).at("/proposal/status").asText())
          .isEqualTo("PROPOSAL_STATUS_PASSED");
      assertThat(ask("query upgrade applied v9.0.0").path("height").asLong()).isEqualTo(height);
    }
  }

  /** Gives the result, once the transaction has succeeded in a block. */
  @CanIgnoreReturnValue
  private JsonNode send(String command) {
    JsonNode sent = Json.parse("the verdict", onChain(command + " --yes --output json"));
    assertThat(sent.path("code").asInt()).as(sent.toString()).isZero();
    JsonNode done = ask("query wait-tx --timeout 60s " + sent.path("txhash").asText());
    assertThat(done.path("code").asInt()).as(done.toString()).isZero();
    return done;
  }

  private static String attribute(JsonNode result, String type, String key) {
    return result
        .path("events")
        .valueStream()
        .filter(event -> event.path("type").asText().equals(type))
        .flatMap(event -> event.path("attributes").valueStream())
        .filter(attribute -> attribute.path("key").asText().equals(key))
        .findFirst()
        .orElseThrow()
        .path("value")
        .asText();
  }

  private String address(String key) {
    return wasmd("keys show --address " + key + KEYS);
  }

  private JsonNode ask(String command) {
    return Json.parse("the answer", wasmd(command + " --output json --node " + rpc()));
  }

  private String onChain(String command) {
    return wasmd(
        command + KEYS + " --chain-id " + testnet.manifest().chainId() + " --node " + rpc());
  }

  private String rpc() {
    return testnet.node("0").listing().rpc();
  }

  @CanIgnoreReturnValue
  private String wasmd(String command) {
    Path program = Path.of(System.getProperty("vatchain.wasmd"));
    return shell.startProgram(program, command + " --home wasmd").finish().ok();
  }

  @CanIgnoreReturnValue
  private String vatd(String command) {
    return shell.vatd(command, "--home", home).ok();
  }
}
