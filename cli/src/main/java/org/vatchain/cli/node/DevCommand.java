package org.vatchain.cli.node;

import com.google.common.net.HostAndPort;
import com.google.protobuf.util.Timestamps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Session;
import org.vatchain.cli.Subcommands;
import org.vatchain.cli.Workspace;
import org.vatchain.cli.author.ContractOptions;
import org.vatchain.cli.author.LiveContracts;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.Logging;
import org.vatchain.cli.terminal.Output;
import org.vatchain.client.grpc.DevClient;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.node.DevNode;
import org.vatchain.proto.v1.DevResponse;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd dev}. */
@Command(
    name = "dev",
    description =
        "Run a one-process chain, with funded accounts and your contracts or the examples.",
    addMethodSubcommands = false,
    footer = {
      "  vatd dev",
      "  vatd dev guestbook/guestbook.js",
      "  vatd dev auction.ts registry.ts",
      "  vatd dev vats.json --home my-chain --rpc-address 127.0.0.1:36657",
      "  vatd dev --agoric",
      "  vatd dev advance-time 2h",
      "  vatd dev save before-bids",
      "  vatd dev restore before-bids"
    })
@Subcommands({})
public final class DevCommand implements Runnable {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "Keep the chain here. Without it, every start is a new chain.")
  private @Nullable Path given;

  @Option(
      names = "--block-time",
      paramLabel = "TIME",
      description =
          "The longest time between blocks (default: 1s). A transaction makes one at once.")
  private Duration blockTime = Duration.ofSeconds(1);

  @Mixin private ContractOptions contractOptions;
  @Mixin private AgoricOption agoric;
  @Mixin private ApiFlags api;
  @Mixin private RpcOption rpcOption;
  @Mixin private KernelFlags kernel;
  @Mixin private Output output;

  @Override
  public void run() {
    // A line each second would soon scroll the welcome away.
    Logging.quietenBlocks();
    LiveContracts contracts = contractOptions.open();
    try (StopSignal signal = new StopSignal();
        Workspace workspace = Workspace.givenOrTemporary(given)) {
      Home home =
          DevHome.prepare(
              workspace.path(),
              agoric.applyTo(AppConfig.DEFAULT),
              demo -> agoric.applyTo(contracts.genesis(demo)));
      if (given != null && agoric.isGiven() && !Genesis.read(home.genesisJson()).hasAgoricStack()) {
        throw new BadInput(given + " holds a chain without Agoric's stack; give another home");
      }
      Activity.now("starting the chain");
      AppConfig config = kernel.applyTo(api.applyTo(AppConfig.read(home.appToml())));
      ApiFlags.requireFreePorts(config);
      if (given == null && !config.get(AppConfig.WORKERS).list().isEmpty()) {
        throw new BadInput("--workers needs --home, since a worker stays bound to its node's home");
      }
      HostAndPort rpc = rpcOption.address();
      DevNode dev = DevNode.start(home, config, blockTime);
      try (AppServer node = dev.server();
          NodeClient client =
              NodeClient.connect(NodeClient.reachable(node.address(AppConfig.GRPC_ADDRESS)))) {
        dev.serveRpc(rpc);
        dev.controls().afterRestoring(contracts::noteRestore);
        contracts.onMistake(dev::showMistake);
        contracts.start(client, node.stopped());
        new DevWelcome(node, config, workspace, contracts.all()).print(client, output);
        signal.awaitOr(node.stopped(), contracts.follow(client, node.stopped()));
      }
    }
  }

  @Command(
      name = "advance-time",
      description =
          "Move a running dev chain's time forward, and wait for the timers that are due.")
  void advanceTime(
      @Parameters(paramLabel = "TIME", description = "Such as 90s, 2h or 7d.") Duration step,
      @Mixin NodeOption node,
      @Mixin Output result) {
    if (step.toMillisPart() != 0) {
      throw new BadInput("time moves by whole seconds");
    }
    steer(node, result, dev -> dev.advanceTime(step.toSeconds()));
  }

  @Command(name = "save", description = "Keep a running dev chain's state under a name.")
  void save(
      @Parameters(paramLabel = "NAME", description = "It replaces any state of that name.")
          String name,
      @Mixin NodeOption node,
      @Mixin Output result) {
    steer(node, result, dev -> dev.save(name));
  }

  @Command(name = "restore", description = "Return a running dev chain to a saved state.")
  void restore(
      @Parameters(paramLabel = "NAME", description = "The name that it was saved under.")
          String name,
      @Mixin NodeOption node,
      @Mixin Output result) {
    steer(node, result, dev -> dev.restore(name));
  }

  private static void steer(NodeOption node, Output result, Function<DevClient, DevResponse> how) {
    try (Session session = node.open()) {
      DevResponse latest = how.apply(new DevClient(session.node()));
      result.print(
          Json.object()
              .put("height", latest.getHeight())
              .put("time", Timestamps.toString(latest.getTime())));
    }
  }
}
