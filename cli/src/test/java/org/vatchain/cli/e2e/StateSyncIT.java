package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.ObjectArrays;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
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
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.config.Transport;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.node.cometbft.CometRpc;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.cometbft.SyncSource;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryOutcomeResponse.State;
import org.vatchain.proto.v1.QueryStatusResponse;
import org.vatchain.testnet.Load;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;
import org.vatchain.testnet.TestnetPlan;
import org.vatchain.xs.bundler.Bundler;

/**
 * State sync on real CometBFT, as one story. There are two validators: node0, and node1, which is
 * serial and on gRPC. Then node2 joins from node1 alone, and an outsider from node2 alone.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StateSyncIT {
  private static final Path RELAY = Path.of("../abci-app/src/test/js/relay.js");
  private static final long INTERVAL = 15;

  @TempDir static Path directory;
  private static Shell shell;
  private static int basePort;
  private static Testnet testnet;
  private static Home outsider;
  private static CometRpc outsiderRpc;

  @BeforeAll
  static void start() {
    shell = new Shell(directory);
    basePort = Shell.freePorts();
    AppConfig parallel = AppConfig.DEFAULT.with(AppConfig.SNAPSHOT_INTERVAL, INTERVAL);
    AppConfig serial =
        parallel.with(AppConfig.SERIAL, true).with(AppConfig.ABCI_TRANSPORT, Transport.GRPC);
    testnet =
        Testnet.create(
            directory.resolve("net"),
            new TestnetPlan(
                "sync-1",
                List.of(parallel, serial),
                UnaryOperator.identity(),
                false,
                basePort,
                Duration.ofMillis(250),
                null));
    GenesisDocument plain = GenesisDocument.read(testnet.node("0").home().genesisJson());
    GenesisDocument genesis = plain.withAppState(withRelays(plain.appState()));
    testnet.nodes().forEach(node -> genesis.write(node.home().genesisJson()));
    shell.vatd("testnet up --home", testnet.directory()).ok();
    outsider = new Home(directory.resolve("outsider"));
    outsiderRpc = new CometRpc("http://" + outsiderAddress(1));
  }

  @AfterAll
  static void stop() {
    if (testnet != null) {
      testnet.stopAll();
    }
    shell.close();
  }

  @Test
  @Order(1)
  void aNodeJoinsALoadedNetworkAndAgreesWhileEveryVatIsCalled() throws IOException {
    TestnetNode validator = testnet.node("0");
    String unanswered;
    try (NodeClient client = validator.connect()) {
      unanswered = call(client, "relay", "run");
    }
    Load load = new Load(testnet, 8);
    try {
      long busyFrom = testnet.height() + 2;
      await(() -> heightsAt(testnet.node("1").home()).stream().anyMatch(one -> one > busyFrom));

      JsonNode joined =
          shell.vatd("testnet join --from node1 -o json --home", testnet.directory()).json();

      TestnetNode joiner = testnet.node(joined.path("name").asText());
      long snapshot = joined.path("snapshotHeight").asLong();
      assertThat(snapshot).isGreaterThan(busyFrom);
      assertThat(backlogAt(validator, snapshot)).as("deliveries in flight").isPositive();
      assertThatThrownBy(() -> joiner.rpc().header(1)).hasMessageContaining("is not available");
      try (NodeClient client = joiner.connect()) {
        assertThat(stateOf(client, unanswered)).contains(State.PENDING);
        long last = joiner.height() + 30;
        call(client, "relay", "stop");
        call(client, "sleeper", "stop");
        await(() -> stateOf(client, unanswered).equals(Optional.of(State.FULFILLED)));
        await(() -> joiner.height() > last && validator.height() > last);

        assertAgreement(client, snapshot, last);
        assertThat(client.vats().appHash(0).getVatsList())
            .as("the vats' hashes, which every call changes")
            .hasSize(6)
            .doesNotContainAnyElementsOf(client.vats().appHash(snapshot).getVatsList());
      }
    } finally {
      assertThat(load.stop().rejected()).isZero();
    }
  }

  @Test
  @Order(2)
  void joinRefusesAChainThatIsNotTheTrustedOne() {
    TestnetNode source = testnet.node("2");
    long height = source.height();

    assertThat(join(source, height, source.rpc().header(height - 1).blockHash()).complaint())
        .contains("not the trusted");
    assertThat(outsider.root()).doesNotExist();
    // From a later block than the snapshot's, a light client needs two requests for each header.
    assertThat(SyncSource.trustingServers(List.of(testnet.node("0").listing().rpc())).trustHeight())
        .isEqualTo(1);
  }

  @Test
  @Order(3)
  void aJoinerAloneServesTheNextWhichSurvivesBeingStoppedBeforeItsFirstBlock() throws IOException {
    TestnetNode source = testnet.node("2");
    long trusted = source.height();
    join(source, trusted, source.rpc().header(trusted).blockHash()).ok();

    // It refuses the block after its snapshot. Without that block, CometBFT is as a kill leaves it.
    assertThat(onOutsider("start --halt-height 1").complaint()).contains("past halt-height");
    Directories.delete(outsider.data().resolve("blockstore.db"));
    Shell.Running node = startOutsider();
    node.await(() -> outsiderHeight() > 0);

    assertThat(outsiderRpc.status().earliestHeight()).isGreaterThan(INTERVAL);
    assertThat(outsiderRpc.get("net_info").findValuesAsText("moniker")).containsExactly("node2");
    long common = Poll.first(Shell.PATIENCE, StateSyncIT::heightOfACommonSnapshot).orElseThrow();
    List<byte[]> files = new ArrayList<>();
    for (Home home : homes()) {
      files.add(Files.readAllBytes(home.snapshots().resolve(common + ".snapshot")));
    }
    assertThat(files).hasSize(4).allMatch(file -> Arrays.equals(file, files.get(0)));
    node.await(() -> outsiderHeight() > common + 1);
    node.stop();
  }

  @Test
  @Order(4)
  void aSnapshotMovesAsOneFileAndMendsALostState() {
    JsonNode exported = snapshots("export -o json").json();
    JsonNode newest = snapshots("list -o json").json().at("/snapshots/0");
    assertThat(newest).isEqualTo(exported);
    long height = heightsAt(outsider).first();
    Path file = directory.resolve("moved.snapshot");
    JsonNode dumped = snapshots("dump -o json " + height, file).json();
    assertThat(snapshots("dump " + height, file).complaint()).contains("exists already");
    snapshots("delete " + height).ok();
    assertThat(snapshots("restore " + height).complaint()).contains("no snapshot");
    assertThat(snapshots("load -o json", file).json().path("hash")).isEqualTo(dumped.path("hash"));

    Directories.delete(outsider.kernel());
    onOutsider("snapshots restore " + height).ok();
    long tip = testnet.height();
    Shell.Running node = startOutsider();
    node.await(() -> outsiderHeight() > tip);
    try (NodeClient client = NodeClient.connect(outsiderAddress(3))) {
      assertAgreement(client, height, tip - 1);
    }
    node.stop();
  }

  /** A budget this small leaves the relay's work unfinished at the end of every block. */
  private static Genesis withRelays(Genesis genesis) {
    String bundle = Bundler.bundle(List.of(RELAY)).get(0).json().text();
    String budgets = "{\"background_computrons\": 1000000, \"foreground_computrons\": 1000000}";
    return genesis
        .withParams(genesis.params().with(Json.parse("the budgets", budgets)))
        .withBundle("relay", Json.parse("the relay", bundle))
        .withVat(new VatSpec("relay", new Code.JavaScript("relay"), "{}", true, false, true))
        .withVat(new VatSpec("sleeper", new Code.JavaScript("relay"), "{}", true, false, true))
        .withBootstrap("relay");
  }

  private static String call(NodeClient node, String vat, String method) {
    TxSender sender = new TxSender(node, testnet.key("alice"), TxTerms.AUTOMATIC);
    MsgCall.Builder call = MsgCall.newBuilder().setSender(sender.address().toString());
    return sender.commit(call.setVat(vat).setMethod(method).setArgs("[]").build()).getTxhash();
  }

  private static Optional<State> stateOf(NodeClient node, String tx) {
    return node.vats().outcome(tx, 0).map(outcome -> outcome.getState());
  }

  private static long backlogAt(TestnetNode node, long height) throws IOException {
    JsonNode answer =
        node.rpc().get("abci_query?path=%22/vatchain.v1.Query/Status%22&height=" + height);
    byte[] status = Base64.getDecoder().decode(answer.at("/response/value").asText());
    return QueryStatusResponse.parseFrom(status).getBacklog();
  }

  private static void assertAgreement(NodeClient client, long first, long last) {
    CometRpc validator = testnet.node("0").rpc();
    for (long height = first; height <= last; height++) {
      assertThat(client.vats().appHash(height).getAppHash())
          .as("the app hash at %s", height)
          .isEqualTo(validator.header(height + 1).appHash());
    }
  }

  private static Shell.Result join(TestnetNode source, long height, String hash) {
    return onOutsider(
        "join --rpc %s --trust-height %s --trust-hash %s --snapshot-interval %s"
            .formatted(source.listing().rpc(), height, hash, INTERVAL),
        "--p2p-address=" + outsiderAddress(0),
        "--rpc-address=" + outsiderAddress(1),
        "--abci-address=" + outsiderAddress(2),
        "--grpc-address=" + outsiderAddress(3),
        "--api-address=" + outsiderAddress(4));
  }

  private static Shell.Result onOutsider(String command, Object... more) {
    return shell.vatd(command, ObjectArrays.concat(more, "--home=" + outsider.root()));
  }

  private static Shell.Result snapshots(String command, Object... more) {
    return shell.quickVatd(
        "snapshots " + command, ObjectArrays.concat(more, "--home=" + outsider.root()));
  }

  private static Shell.Running startOutsider() {
    return shell.startVatd("start --home", outsider.root());
  }

  private static HostAndPort outsiderAddress(int offset) {
    return HostAndPort.fromParts("127.0.0.1", basePort + 80 + offset);
  }

  private static long outsiderHeight() {
    return Shell.heightAt(outsiderRpc);
  }

  private static List<Home> homes() {
    return Stream.concat(testnet.nodes().stream().map(TestnetNode::home), Stream.of(outsider))
        .toList();
  }

  /** Only the newest of a node that is ahead is sure to outlast the comparison. */
  private static Optional<Long> heightOfACommonSnapshot() {
    return heightsAt(testnet.node("0").home()).descendingSet().stream()
        .limit(1)
        .filter(height -> homes().stream().allMatch(home -> heightsAt(home).contains(height)))
        .findFirst();
  }

  private static NavigableSet<Long> heightsAt(Home home) {
    return new Snapshots(home).store().heights();
  }

  private static void await(BooleanSupplier condition) {
    assertThat(Poll.within(Shell.PATIENCE, condition))
        .as(() -> TextFiles.read(Iterables.getLast(testnet.nodes()).process().logFile()))
        .isTrue();
  }
}
