package org.vatchain.cli.node;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.server.AppServer;
import org.vatchain.cli.HomeOption;
import org.vatchain.node.Node;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometConfig;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometProcess;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.xs.process.XsEngine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd start}. */
@Command(
    name = "start",
    description = "Run a node, and its CometBFT, until stopped.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  vatd start --peers ID@a.example:26656",
      "  vatd start --abci grpc --serial --log-format json"
    })
public final class StartCommand implements Runnable {
  @Option(
      names = "--with-comet",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Whether to run CometBFT too (default: true).")
  private boolean withComet = true;

  @Option(
      names = "--peers",
      paramLabel = "ID@ADDR",
      split = ",",
      description = "Nodes to stay connected to, in place of those in config.toml.")
  private List<String> peers = new ArrayList<>();

  @Mixin private SettingOptions settings;
  @Mixin private CometOption comet;
  @Mixin private HomeOption homeOption;

  @Override
  public void run() {
    Home home = homeOption.initialized();
    AppConfig config = settings.applyTo(AppConfig.read(home.appToml()));
    CometConfig.checkPeers(peers);
    // Its faults are clearer in our words than in CometBFT's.
    GenesisDocument.read(home.genesisJson()).requireValidators();
    XsEngine.installed().verify();
    if (withComet) {
      runWithComet(new CometHome(home), config);
    } else {
      try (StopSignal signal = new StopSignal();
          AppServer node = Node.start(home, config)) {
        signal.awaitOr(node.stopped());
      }
    }
  }

  /** The node comes first and goes last: it holds the home's lock, which covers CometBFT too. */
  private void runWithComet(CometHome home, AppConfig given) {
    CometBinary binary = comet.binary();
    AppConfig config = given.with(AppConfig.COMETBFT_RPC, home.rpcUrl());
    try (StopSignal signal = new StopSignal();
        AppServer node = Node.start(home.home(), config);
        CometProcess cometbft = home.start(binary, config, peers)) {
      signal.awaitOr(node.stopped(), cometbft.ended());
    }
  }
}
