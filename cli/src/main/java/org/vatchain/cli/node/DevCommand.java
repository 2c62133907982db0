package org.vatchain.cli.node;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.Workspace;
import org.vatchain.cli.author.ContractOptions;
import org.vatchain.cli.author.LiveContract;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.Logging;
import org.vatchain.cli.terminal.Output;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.keys.Mnemonic;
import org.vatchain.node.Node;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.node.dev.DevAccounts;
import org.vatchain.testnet.Testnet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd dev}. */
@Command(
    name = "dev",
    description =
        "Run a one-process chain, with funded accounts and your contract or the examples.",
    footer = {
      "  vatd dev",
      "  vatd dev guestbook/guestbook.js",
      "  vatd dev --home my-chain --grpc-address 127.0.0.1:9190"
    })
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
  @Mixin private ApiFlags api;
  @Mixin private KernelFlags kernel;
  @Mixin private Output output;

  @Override
  public void run() {
    // A line each second would soon scroll the welcome away.
    Logging.quietenBlocks();
    Optional<LiveContract> contract = contractOptions.open();
    Activity.now("starting the chain");
    try (StopSignal signal = new StopSignal();
        Workspace workspace = Workspace.givenOrTemporary(given)) {
      Home home = prepare(workspace.path(), contract.isEmpty());
      AppConfig config = kernel.applyTo(api.applyTo(AppConfig.read(home.appToml())));
      ApiFlags.requireFreePorts(config);
      if (given == null && !config.get(AppConfig.WORKERS).list().isEmpty()) {
        throw new BadInput("--workers needs --home, since a worker stays bound to its node's home");
      }
      try (AppServer node = Node.startDev(home, config, blockTime);
          NodeClient client =
              NodeClient.connect(NodeClient.reachable(node.address(AppConfig.GRPC_ADDRESS)))) {
        contract.ifPresent(live -> live.start(client, node.stopped()));
        new DevWelcome(node, config, workspace, contract).print(client, output);
        signal.awaitOr(
            node.stopped(),
            contract.map(live -> live.follow(client, node.stopped())).orElseGet(node::stopped));
      }
    }
  }

  /** Makes a dev chain's home, unless the directory is one already. */
  public static Home prepare(Path directory) {
    return prepare(directory, true);
  }

  private static Home prepare(Path directory, boolean withExamples) {
    Home home = new Home(directory);
    if (Files.exists(home.configToml()) || Testnet.existsIn(directory)) {
      // Blocks of the dev chain's making would ruin a real node's state.
      throw new BadInput(directory + " belongs to a CometBFT node; give vatd dev another home");
    }
    if (!Files.exists(home.appToml())) {
      AppConfig.DEFAULT.write(home.appToml());
    }
    if (!Files.exists(home.genesisJson())) {
      Map<String, Mnemonic> mnemonics = DevAccounts.mnemonics();
      DemoChain.storeKeys(directory, mnemonics);
      Genesis genesis = DemoChain.genesis(mnemonics.values());
      GenesisDocument.create(DevAccounts.CHAIN_ID, withExamples ? genesis : genesis.withoutVats())
          .write(home.genesisJson());
    } else {
      GenesisDocument.read(home.genesisJson());
    }
    return home;
  }
}
