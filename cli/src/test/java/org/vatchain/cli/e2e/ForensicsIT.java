package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.terminal.Printable;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;
import org.vatchain.testnet.TestnetPlan;
import org.vatchain.worker.javavat.JavaVat;

/**
 * Two validators on real CometBFT, of which the first has the power to go on alone, and the second
 * diverges. Starting them is slow, so the tests share them, and tell one story in order.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ForensicsIT {
  @TempDir static Path directory;
  private static Shell shell;
  private static Testnet testnet;
  private static TestnetNode healthy;
  private static TestnetNode strayed;
  private static long parted;

  @BeforeAll
  static void start() throws Exception {
    shell = new Shell(directory);
    AppConfig config = AppConfig.DEFAULT.with(AppConfig.SNAPSHOT_INTERVAL, 0L);
    testnet =
        Testnet.create(
            directory.resolve("net"),
            new TestnetPlan(
                "forensics",
                List.of(config, config),
                UnaryOperator.identity(),
                false,
                Shell.freePorts(),
                Duration.ofMillis(200),
                null));
    healthy = testnet.node("node0");
    strayed = testnet.node("node1");

    GenesisDocument plain = GenesisDocument.read(healthy.home().genesisJson());
    VatSpec vane = new VatSpec("vane", new Code.Java("weathervane"), "{}", true, false, true);
    ObjectNode genesis = HomeFiles.readJson(healthy.home().genesisJson(), ObjectNode.class);
    genesis.set("app_state", plain.appState().withVat(vane).toJson());
    genesis.withObject("/validators/0").put("power", "100");
    testnet.nodes().forEach(node -> HomeFiles.write(node.home().genesisJson(), genesis.toString()));
    shell.write("vats/META-INF/services/" + JavaVat.class.getName(), Weathervane.class.getName());

    testnet.start(vatdIn("north"), healthy);
    testnet.start(vatdIn("south"), strayed);
  }

  @AfterAll
  static void stop() {
    testnet.stopAll();
    shell.close();
  }

  @Test
  @Order(1)
  void runningNodesAgreeAndAreNotRolledBack() {
    call("counter", "increment", "[1]");
    assertThat(shell.vatd("diff", healthy.grpcAddress(), strayed.home().root()).ok())
        .startsWith("The nodes agree up to block");
    assertThat(shell.vatd("rollback --home", strayed.home().root()).complaint()).contains("locked");
  }

  @Test
  @Order(2)
  void diffNamesTheDeliveryAndTheKey() {
    parted = call("vane", "note", "[\"friday\"]");
    await(() -> !strayed.isRunning());
    assertThat(HomeFiles.lastLine(strayed.process().logFile())).contains("AppHash", "vatd diff");
    await(() -> healthy.height() > parted + Retention.ROLLBACK_BLOCKS_MAX + 2);
    // A vat lets go of its old steps when it next commits.
    call("vane", "note", "[\"saturday\"]");

    Shell.Result homes = shell.vatd("diff -o json", healthy.home().root(), strayed.home().root());
    assertThat(homes.status()).as(homes.stderr()).isEqualTo(3);
    JsonNode found = Json.parse("stdout", homes.stdout());
    assertThat(found.path("height").asLong()).isEqualTo(parted);
    assertThat(found.at("/parts/0/name").asText()).isEqualTo("vane");
    assertThat(found.at("/parts/0/step/delivery").asText()).contains("note", "friday");
    assertThat(found.at("/parts/0/step/keys/0").valueStream().map(JsonNode::asText))
        .containsExactly("vatstore t/wind/friday", "#\"north\"", "#\"south\"");

    assertThat(shell.vatd("diff net/node0 net/node1").stdout())
        .contains("\n  vatstore t/wind/friday\n    a: #\"north\"\n    b: #\"south\"\n");
    assertThat(shell.vatd("diff", healthy.grpcAddress(), strayed.home().root()).stdout())
        .contains(
            "Block " + parted, "(vane), step " + found.at("/parts/0/step/number"), "two homes");
  }

  @Test
  @Order(3)
  void rollbackBringsTheNodeBackIntoAgreement() throws Exception {
    Path lastSigned = strayed.home().data().resolve("priv_validator_state.json");
    String signed = TextFiles.read(lastSigned);
    assertThat(onStrayed("rollback --height " + (parted + 1)).complaint())
        .contains("can roll back");

    // This is all that a rollback has done if it is killed between its halves.
    shell.run(CometBinary.pinned().executable(), "rollback", "--home", strayed.home().root()).ok();
    assertThat(onStrayed("rollback -o json").json().path("height").asLong()).isEqualTo(parted - 1);
    assertThat(onStrayed("rollback -o json").json().path("height").asLong()).isEqualTo(parted - 1);
    JsonNode further = shell.vatd("rollback -o json --home net/node1 --height", parted - 3).json();
    assertThat(further.path("lastBlock").asLong()).isEqualTo(parted);
    assertThat(further.path("appHash").asText())
        .isEqualTo(healthy.rpc().header(parted - 2).appHash());
    assertThat(shell.vatd("verify --home", strayed.home().root()).ok())
        .startsWith("Height " + (parted - 3) + " is sound");
    assertThat(lastSigned).hasContent(signed);

    testnet.start(vatdIn("north"), strayed);
    String address = new CometHome(strayed.home()).validatorKey().address();
    long last = call("counter", "increment", "[1]");
    await(
        () ->
            strayed.height() > last
                && Commits.signers(strayed.rpc(), strayed.height()).contains(address));
    try (NodeClient client = strayed.connect()) {
      for (long height = 1; height <= last; height++) {
        assertThat(client.vats().appHash(height).getAppHash())
            .isEqualTo(healthy.rpc().header(height + 1).appHash());
        assertThat(healthy.rpc().get("block?height=" + height).at("/block/evidence/evidence"))
            .isEmpty();
      }
    }
  }

  @Test
  @Order(4)
  void noEngineOutlivesAKilledNode() {
    List<ProcessHandle> children = childrenOf(strayed);
    strayed.process().find().orElseThrow().destroyForcibly();
    await(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
    assertThat(onStrayed("verify -o json").json().path("sound").asBoolean()).isTrue();
  }

  @Test
  @Order(5)
  void sigtermClosesEverything() throws IOException {
    List<ProcessHandle> children = childrenOf(healthy);
    long logged = TextFiles.read(healthy.process().logFile()).lines().count();
    healthy.process().find().orElseThrow().destroy();
    await(() -> !healthy.isRunning());

    await(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
    assertThat(TextFiles.read(healthy.process().logFile()).lines().skip(logged))
        .noneMatch(line -> line.matches("vatd: .*|.*( ERROR |before the node has closed).*"));
    // SQLite deletes a write-ahead log only when the last connection is closed in order.
    try (Stream<Path> files = Files.walk(healthy.home().data())) {
      assertThat(files.map(Path::toString)).noneMatch(file -> file.endsWith(".sqlite-wal"));
    }
  }

  /** CometBFT and at least one engine. */
  private static List<ProcessHandle> childrenOf(TestnetNode node) {
    List<ProcessHandle> children = node.process().find().orElseThrow().children().toList();
    assertThat(children).hasSizeGreaterThanOrEqualTo(2);
    return children;
  }

  /** A vatd that has the vat, on a machine where the wind blows from {@code quarter}. */
  private static Path vatdIn(String quarter) throws URISyntaxException {
    Path classes =
        Path.of(Weathervane.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path script =
        shell.write(
            quarter,
            """
            #!/bin/sh
            export %s=%s VATD_CLASSPATH=%s VATD_JAVA_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
            exec %s "$@"
            """
                .formatted(
                    Weathervane.VARIABLE,
                    quarter,
                    Printable.shellWord(classes + ":" + directory.resolve("vats")),
                    Printable.shellWord(Shell.VATD.toString())));
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return script;
  }

  /** Returns the height at which the call was answered. */
  @CanIgnoreReturnValue
  private static long call(String vat, String method, String args) {
    try (NodeClient client = healthy.connect()) {
      TxSender sender = new TxSender(client, testnet.key("alice"), TxTerms.AUTOMATIC);
      MsgCall.Builder call = MsgCall.newBuilder().setSender(sender.address().toString());
      QueryOutcomeResponse outcome =
          sender.outcomeOf(sender.commit(call.setVat(vat).setMethod(method).setArgs(args).build()));
      assertThat(outcome.getState()).isEqualTo(QueryOutcomeResponse.State.FULFILLED);
      return outcome.getSettledHeight();
    }
  }

  private static Shell.Result onStrayed(String command) {
    return shell.quickVatd(command, "--home", strayed.home().root());
  }

  private static void await(BooleanSupplier condition) {
    assertThat(Poll.within(Shell.PATIENCE, condition))
        .as(() -> TextFiles.read(strayed.process().logFile()))
        .isTrue();
  }
}
