package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.node.Node;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometProcess;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;

/**
 * Real chains of the release before, taken to this one. {@code -Dvatchain.previous} names the
 * directory of that release's build.
 */
class UpgradeCheck {
  private static final Path PREVIOUS = Path.of(System.getProperty("vatchain.previous"));
  private static final long HALT_HEIGHT = 40;
  private static final List<String> COUNTERS = List.of("counter", "java-counter");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final int port = Shell.freePorts();
  private Shell shell;

  @BeforeEach
  void start() {
    shell = new Shell(directory);
  }

  @AfterEach
  void stop() {
    threads.shutdownNow();
    if (Testnet.existsIn(directory.resolve("net"))) {
      Testnet.open(directory.resolve("net")).stopAll();
    }
    shell.close();
  }

  @Test
  void fourValidatorsUnderLoadHaltUpgradeAndAgreeAndAFifthJoins() throws Exception {
    previous(
            "testnet up --home net --grpc-nodes 1 --serial-nodes 2 --block-time 500ms --snapshot-interval 30 --base-port "
                + port)
        .finish()
        .ok();
    previous("testnet down --home net").finish().ok();
    Testnet testnet = Testnet.open(directory.resolve("net"));
    List<TestnetNode> nodes = testnet.nodes();
    List<Shell.Running> old =
        nodes.stream()
            .map(
                node ->
                    previous(
                        "start --halt-height " + HALT_HEIGHT + " --home " + node.home().root()))
            .toList();
    old.get(0).await(() -> height(nodes.get(0)) > 0);
    List<NodeClient> clients = nodes.stream().map(TestnetNode::connect).toList();
    Map<Customer, Future<List<Long>>> customers = startCustomers(testnet, clients);

    CompletableFuture.anyOf(
            old.stream().map(node -> node.process().onExit()).toArray(CompletableFuture[]::new))
        .join();
    int first = Iterables.indexOf(old, node -> !node.process().isAlive());
    refusesWithoutAHeightAndStillOpens(nodes.get(first).home());
    // One that missed the last votes halts only once its peers are back, so none waits for another.
    List<CompletableFuture<Void>> restarts = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      TestnetNode node = nodes.get(i);
      restarts.add(old.get(i).process().onExit().thenRunAsync(() -> startUpgraded(node), threads));
    }
    restarts.forEach(CompletableFuture::join);
    old.forEach(node -> node.finish().ok());
    assertThat(
            Poll.within(
                Shell.PATIENCE,
                () -> nodes.stream().allMatch(node -> height(node) >= HALT_HEIGHT + 10)))
        .isTrue();

    customers.keySet().forEach(Customer::stop);
    for (String vat : COUNTERS) {
      List<Long> counts = new ArrayList<>();
      for (Customer customer : customers.keySet()) {
        counts.addAll(
            customer.vat().equals(vat)
                ? customers.get(customer).get(2, TimeUnit.MINUTES)
                : List.of());
      }
      assertThat(counts.stream().sorted().toList())
          .hasSizeGreaterThan(50)
          .isEqualTo(LongStream.rangeClosed(1, counts.size()).boxed().toList());
      assertThat(shell.vatd("tx call " + vat + " read --from alice --home net").ok())
          .isEqualTo(Integer.toString(counts.size()));
      System.out.printf("%s calls to %s ran once each%n", counts.size(), vat);
    }
    clients.forEach(NodeClient::close);
    assertThat(
            List.of(
                headerVersion(nodes.get(0), HALT_HEIGHT + 1),
                headerVersion(nodes.get(0), HALT_HEIGHT + 2)))
        .containsExactly(1L, Version.APP);
    assertThat(
            shell
                .vatd("query upgrade applied v0.2.0 --output json --home net")
                .json()
                .path("height")
                .asLong())
        .isEqualTo(HALT_HEIGHT + 1);
    assertThat(
            shell.vatd("query vat counter --prove --home net --height " + (HALT_HEIGHT - 1)).ok())
        .contains("xsnap-1");

    shell.vatd("testnet join --home net").ok();
    assertThat(shell.vatd("query vat counter --home net/node4").ok()).contains("xsnap-2");
    shell.vatd("testnet status --home net").ok();
  }

  @Test
  void aLoneValidatorAndItsJavaVatMigrateByThemselvesThroughKills() {
    shell.run("cp", "-R", Path.of("../examples/java-chain").toAbsolutePath(), "project").ok();
    shell
        .run(
            "mvn",
            "-B",
            "-q",
            "-f",
            "project",
            "package",
            "-Dvatd.version=0.1.0",
            "-Dvatd.home=" + PREVIOUS)
        .ok();
    shell.export("VATD_CLASSPATH", directory.resolve("project/target/ballot-chain.jar"));
    String init = "init --chain-id lone --authority admin";
    int next = port;
    for (String server : List.of("p2p", "rpc", "abci", "grpc", "api")) {
      init += " --" + server + "-address 127.0.0.1:" + next++;
    }
    for (String command :
        List.of(
            "keys add admin --keyring-backend test",
            init,
            "genesis add-account admin 1000000000ubld",
            "genesis add-examples",
            "genesis add-vat poll java:ballot")) {
      previous(command).finish().ok();
    }
    Shell.Running old = awaitLog(previous("start"), "block 1 ");
    assertThat(previous("tx call poll vote tea --from admin").finish().ok()).isEqualTo("1");
    assertThat(previous("tx call counter increment 5 --from admin").finish().ok()).isEqualTo("5");
    kill(old);
    for (String moment :
        List.of("takes the chain to app version", "waiting for CometBFT", "  txs=")) {
      kill(awaitLog(shell.startVatd("start"), moment));
    }
    Shell.Running upgraded = awaitLog(shell.startVatd("start"), "  txs=");
    assertThat(shell.vatd("tx call poll vote coffee --from admin").complaint())
        .endsWith("you have voted already");
    assertThat(shell.vatd("tx call counter increment 1 --from admin").ok()).isEqualTo("6");
    followAPlanToAFurtherVersion(upgraded);
  }

  @Test
  void aDevHomeMigratesByItselfAfterAKill() {
    String dev =
        "dev --home dev --block-time 1ms --api-address 127.0.0.1:0 --grpc-address 127.0.0.1:"
            + port;
    String call = "tx call counter increment 5 --from alice --grpc 127.0.0.1:" + port;
    Shell.Running old = previous(dev);
    old.await(() -> previous(call).finish().status() == 0);
    kill(old);
    Shell.Running upgraded = shell.startVatd(dev);
    upgraded.await(() -> shell.vatd("status --grpc 127.0.0.1:" + port).status() == 0);
    assertThat(shell.vatd(call).ok()).isEqualTo("10");
  }

  @Test
  void theHomeOfARunMigratesByItself() {
    shell.write(
        "count.js",
        """
        import { Far } from '@endo/far';
        export const buildRootObject = () => {
          let n = 0;
          return Far('root', { bootstrap() {}, count: () => (n += 1) });
        };
        """);

    shell.write(
        "config.json",
        "{\"bootstrap\": \"main\", \"vats\": {\"main\": {\"sourceSpec\": \"count.js\"}}}");
    String run = "run config.json --call count --home run";
    assertThat(previous(run).finish().json().path("result").asInt()).isEqualTo(1);
    assertThat(shell.vatd(run).json().path("result").asInt()).isEqualTo(2);
  }

  private void followAPlanToAFurtherVersion(Shell.Running node) {
    Release further = new Release("9.0.0", Version.APP + 1, Release.CURRENT.modules());
    long height = shell.vatd("status --output json").json().path("height").asLong() + 20;
    shell
        .vatd(
            "tx authority software-upgrade v9.0.0 --upgrade-info here --from admin --upgrade-height "
                + height)
        .ok();
    assertThat(shell.vatd("query upgrade plan").ok()).contains("v9.0.0");
    Shell.Result stopped = node.finish();
    assertThat(stopped.complaint())
        .isEqualTo(
            "vatd: UPGRADE \"v9.0.0\" NEEDED at height: "
                + height
                + ": start that release on this home; here");
    assertThat(stopped.stderr()).doesNotContain("ERROR", "panic");

    CometHome home = new CometHome(new Home(directory.resolve("default home")));
    AppConfig config = AppConfig.read(home.home().appToml());
    try (AppServer server = Node.start(home.home(), config, Disk.DURABLE, further);
        CometProcess ignored = home.start(CometBinary.pinned(), config, List.of())) {
      assertThat(Poll.within(Shell.PATIENCE, () -> server.chain().tip().height() >= height + 3))
          .isTrue();
      assertThat(server.chain().tip().appVersion()).isEqualTo(further.appVersion());
    }
  }

  private void refusesWithoutAHeightAndStillOpens(Home home) {
    assertThat(shell.vatd("start --home", home.root()).complaint())
        .endsWith("--upgrade-height " + (HALT_HEIGHT + 1));
    previous("verify --home " + home.root()).finish().ok();
    assertThat(
            previous("start --halt-height " + HALT_HEIGHT + " --home " + home.root())
                .finish()
                .complaint())
        .contains("the node is at height " + HALT_HEIGHT);
  }

  /** With the process id where the testnet's commands look for it. */
  private synchronized void startUpgraded(TestnetNode node) {
    Shell.Running running =
        shell.startVatd(
            "start --upgrade-height " + (HALT_HEIGHT + 1) + " --home", node.home().root());
    HomeFiles.write(node.home().root().resolve("vatd.pid"), Long.toString(running.process().pid()));
  }

  private Map<Customer, Future<List<Long>>> startCustomers(
      Testnet testnet, List<NodeClient> clients) {
    Map<Customer, Future<List<Long>>> customers = new LinkedHashMap<>();
    for (String account : DemoChain.ACCOUNTS) {
      PrivateKey key = testnet.key(account);
      TxSigner signer =
          new TxSigner(
              key,
              testnet.manifest().chainId(),
              clients.get(0).cosmos().account(key.address()).getAccountNumber());
      Customer customer =
          new Customer(
              testnet.nodes(),
              clients,
              signer,
              COUNTERS.get(customers.size() % COUNTERS.size()),
              customers.size());
      customers.put(customer, threads.submit(customer));
    }
    return customers;
  }

  private Shell.Running previous(String command) {
    return shell.startProgram(PREVIOUS.resolve("bin/vatd"), command);
  }

  @CanIgnoreReturnValue
  private static Shell.Running awaitLog(Shell.Running node, String words) {
    node.await(() -> TextFiles.read(node.err()).contains(words));
    return node;
  }

  private static void kill(Shell.Running node) {
    List<ProcessHandle> children = node.process().children().toList();
    node.process().destroyForcibly().onExit().join();
    assertThat(
            Poll.within(
                Shell.PATIENCE,
                () -> children.stream().allMatch(child -> child.info().command().isEmpty())))
        .isTrue();
  }

  private static long height(TestnetNode node) {
    try {
      return node.rpc().status().height();
    } catch (LocalFault down) {
      return 0;
    }
  }

  private static long headerVersion(TestnetNode node, long height) {
    return node.rpc().get("header?height=" + height).at("/header/version/app").asLong();
  }
}
