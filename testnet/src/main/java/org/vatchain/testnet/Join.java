package org.vatchain.testnet;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.client.grpc.Poll;
import org.vatchain.node.cometbft.CometConfig;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.SyncSource;

/** Adds a node to a running testnet by state sync. */
public final class Join {
  private static final Logger log = LoggerFactory.getLogger(Join.class);
  private static final Duration STALL_MAX = Duration.ofMinutes(2);

  private Join() {}

  /**
   * Returns once the new node has caught up.
   *
   * @param sources the only nodes that it talks to, or none for all that are running
   */
  public static TestnetNode run(Testnet testnet, Path vatd, List<TestnetNode> sources) {
    TestnetNode node = prepare(testnet, sources);
    log.info("{} is joining; its log is {}", node.name(), node.process().logFile());
    testnet.start(vatd, node);
    return node;
  }

  /** Makes and lists the node, and does not start it. */
  public static TestnetNode prepare(Testnet testnet, List<TestnetNode> given) {
    List<TestnetNode> sources =
        given.isEmpty() ? testnet.nodes().stream().filter(TestnetNode::isRunning).toList() : given;
    if (sources.isEmpty() || !sources.stream().allMatch(TestnetNode::isRunning)) {
      throw new BadInput("the nodes to join from must be running; see \"vatd testnet status\"");
    }
    // A node that joined late lacks blocks, so the light client asks only the first.
    TestnetNode first = sources.get(0);
    awaitSnapshot(first);
    List<String> servers = List.of(first.listing().rpc());
    SyncSource source = SyncSource.trustingServers(servers);

    TestnetNode node = testnet.addNode();
    List<String> peers = Lists.transform(sources, peer -> peer.listing().peer());
    Duration blockTime = Duration.ofMillis(testnet.manifest().blockTimeMillis());
    new CometHome(node.home())
        .configure(
            new CometConfig(node.name(), node.ports().p2p(), peers, blockTime, true),
            AppConfig.read(node.home().appToml()));
    source.configure(node.home());
    return node;
  }

  private static void awaitSnapshot(TestnetNode source) {
    long interval = AppConfig.read(source.home().appToml()).get(AppConfig.SNAPSHOT_INTERVAL);
    if (hasSnapshot(source)) {
      return;
    } else if (interval == 0) {
      throw new BadInput(source.name() + " takes no snapshots: its snapshot-interval is 0");
    }
    log.info(
        "waiting for {} to take a snapshot, as it does every {} blocks", source.name(), interval);
    while (!hasSnapshot(source)) {
      long height = source.height();
      if (!Poll.within(STALL_MAX, () -> hasSnapshot(source) || source.height() > height)) {
        throw new LocalFault(
            "%s is stuck at height %s; see %s"
                .formatted(source.name(), height, source.process().logFile()));
      }
    }
  }

  private static boolean hasSnapshot(TestnetNode node) {
    return !new Snapshots(node.home()).store().heights().isEmpty();
  }
}
