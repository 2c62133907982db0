package org.vatchain.testnet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Text;
import org.vatchain.client.keys.Keyring;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometConfig;
import org.vatchain.node.cometbft.CometHome;

/**
 * A network of real nodes on this machine, kept in one directory: {@code testnet.json}, a keyring,
 * and a home for each node. The nodes run until they are stopped, whoever started them.
 */
public final class Testnet {
  private final Path directory;

  private Testnet(Path directory) {
    this.directory = directory;
  }

  public static boolean existsIn(Path directory) {
    return Files.exists(TestnetManifest.fileIn(directory));
  }

  /** Makes a testnet in a directory that holds no other keys. */
  public static Testnet create(Path directory, TestnetPlan plan) {
    if (Stream.of(nodeName(0), "keyring", "config")
        .map(directory::resolve)
        .anyMatch(Files::exists)) {
      throw new BadInput(
          directory + " holds keys already; give the testnet a directory of its own");
    }
    plan.writeTo(directory);
    return open(directory);
  }

  public static Testnet open(Path directory) {
    if (!existsIn(directory)) {
      throw new BadInput("no testnet is in " + directory + "; make one with \"vatd testnet up\"");
    }
    try {
      Testnet testnet = new Testnet(directory.toRealPath());
      Address.adoptPrefix(testnet.manifest().prefix());
      return testnet;
    } catch (IOException e) {
      throw new LocalFault("cannot open " + directory, e);
    }
  }

  public Path directory() {
    return directory;
  }

  public TestnetManifest manifest() {
    return TestnetManifest.read(directory);
  }

  /** The private key of one of its accounts. */
  public PrivateKey key(String account) {
    return new PrivateKey(new Keyring(directory).get(account).unlock(() -> "").array());
  }

  public List<TestnetNode> nodes() {
    TestnetManifest manifest = manifest();
    List<TestnetNode> nodes = new ArrayList<>();
    for (TestnetManifest.Node listing : manifest.nodes()) {
      Home home = new Home(directory.resolve(listing.name()));
      nodes.add(new TestnetNode(listing, home, Ports.ofNode(manifest.basePort(), nodes.size())));
    }
    return nodes;
  }

  /** A node by its name, such as {@code node2}, or by its number. */
  public TestnetNode node(String name) {
    List<TestnetNode> nodes = nodes();
    return nodes.stream()
        .filter(node -> node.name().equals(name) || node.name().equals("node" + name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInput(
                    "there is no node %s; there are %s"
                        .formatted(
                            Text.quote(name),
                            String.join(", ", Lists.transform(nodes, TestnetNode::name)))));
  }

  /**
   * Makes and lists one more node, with the first one's settings but none of its workers. It is no
   * validator, and is not started. Unless its {@code config.toml} is then told otherwise, it
   * fetches every block.
   */
  public TestnetNode addNode() {
    TestnetManifest manifest = manifest();
    int index = manifest.nodes().size();
    Ports ports = Ports.ofNode(manifest.basePort(), index);
    ports.checkFree();
    Home model = nodes().get(0).home();
    CometHome home = new CometHome(new Home(directory.resolve(nodeName(index))));
    home.createKeys();
    TestnetManifest grown = manifest.withNode(ports.describe(nodeName(index), home.nodeKey()));
    configure(
        home,
        grown,
        index,
        AppConfig.read(model.appToml()).with(AppConfig.WORKERS, AppConfig.WORKERS.byDefault()));
    HomeFiles.write(home.home().genesisJson(), TextFiles.read(model.genesisJson()));
    grown.write(directory);
    return nodes().get(index);
  }

  /** Has every node that is started from now on run this CometBFT. */
  public void use(CometBinary cometbft) {
    manifest().withCometBft(cometbft.executable()).write(directory);
  }

  /** Starts every node that is down, and returns once all of them are taking part in new blocks. */
  public void startAll(Path vatd) {
    List<TestnetNode> stopped = nodes().stream().filter(node -> !node.isRunning()).toList();
    Startup startup = launch(vatd, stopped);
    try {
      startup.awaitHeight(1);
      startup.awaitHeight(height() + 2);
    } catch (RuntimeException e) {
      stop(stopped);
      throw e;
    }
  }

  /** Starts a node that is down, and returns once it has the blocks that the others had. */
  public void start(Path vatd, TestnetNode node) {
    launch(vatd, List.of(node)).awaitHeight(Math.max(1, height()));
  }

  public void stopAll() {
    stop(nodes());
  }

  /** The latest block that any running node holds. */
  public long height() {
    return nodes().stream().mapToLong(TestnetNode::height).max().orElse(0);
  }

  public static String nodeName(int index) {
    return "node" + index;
  }

  static void configure(CometHome home, TestnetManifest manifest, int index, AppConfig app) {
    Ports ports = Ports.ofNode(manifest.basePort(), index);
    List<String> peers =
        new ArrayList<>(Lists.transform(manifest.nodes(), TestnetManifest.Node::peer));
    peers.remove(index);
    Duration blockTime = Duration.ofMillis(manifest.blockTimeMillis());
    home.configure(
        new CometConfig(nodeName(index), ports.p2p(), peers, blockTime, true), ports.applyTo(app));
  }

  private Startup launch(Path vatd, List<TestnetNode> nodes) {
    nodes.forEach(node -> node.ports().checkFree());
    String given = manifest().cometbft();
    // Installing it here shows the progress to the user, and not in some node's log.
    Path cometbft = given == null ? CometBinary.pinned().executable() : Path.of(given);
    List<String> flags = List.of("--cometbft", cometbft.toString());
    return new Startup(Maps.toMap(nodes, node -> node.process().launch(vatd, flags)));
  }

  private static void stop(List<TestnetNode> nodes) {
    nodes.forEach(node -> node.process().find().ifPresent(ProcessHandle::destroy));
    nodes.forEach(node -> node.process().stop());
  }
}
