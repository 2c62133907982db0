package org.vatchain.cli.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HeightList;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Version;
import org.vatchain.app.server.AppServer;
import org.vatchain.cli.HomeOption;
import org.vatchain.node.Node;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometConfig;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometProcess;
import org.vatchain.node.cometbft.CometRollback;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.home.Checkup;
import org.vatchain.xs.liveslots.WorkerVersions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd start}. */
@Command(
    name = "start",
    description = "Run a node, and its CometBFT, until stopped.",
    footer = {
      "  vatd start --peers ID@a.example:26656",
      "  vatd start --abci grpc --serial --log-format json"
    })
public final class StartCommand implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(StartCommand.class);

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

  @Option(
      names = "--upgrade-height",
      paramLabel = "H",
      description = "Migrate an earlier release's state in block H, as every other node does.")
  private @Nullable Long upgradeHeight;

  @Option(
      names = "--unsafe-skip-upgrades",
      paramLabel = "H,...",
      description = "Drop the plans due at these heights, as every other node does.")
  private @Nullable String skippedUpgrades;

  @Mixin private SettingOptions settings;
  @Mixin private CometOption comet;
  @Mixin private HomeOption homeOption;

  @Override
  public void run() {
    Home home = homeOption.initialized();
    CometHome cometHome = new CometHome(home);
    finishRollback(cometHome);
    Checkup checkup = checkup(cometHome);
    checkup.requireSound();
    AppConfig config = settings.applyTo(AppConfig.read(home.appToml()));
    config = SettingOptions.override(config, AppConfig.UPGRADE_HEIGHT, upgradeHeight);
    if (skippedUpgrades != null) {
      config = config.with(AppConfig.SKIPPED_UPGRADES, HeightList.parse(skippedUpgrades));
    }
    CometConfig.checkPeers(peers);
    // Its faults are clearer in our words than in CometBFT's.
    GenesisDocument genesis = GenesisDocument.read(home.genesisJson());
    genesis.requireValidators();
    if (checkup.isNew() && !cometHome.joinsByStateSync()) {
      genesis.requireFitToLaunch();
    }
    if (withComet
        && genesis.appVersion() > 0
        && genesis.appVersion() < Version.APP
        && checkup.isNew()) {
      log.info(
          "an earlier release wrote this genesis; if its chain has blocks, this one can join it only by state sync");
    }
    WorkerVersions.verifyEngines();
    if (withComet) {
      runWithComet(cometHome, config);
    } else {
      try (StopSignal signal = new StopSignal();
          AppServer node = Node.start(home, config)) {
        signal.awaitOr(node.stopped());
      }
    }
  }

  private Checkup checkup(CometHome home) {
    return Checkup.beforeStart(home, withComet, !peers.isEmpty(), homeOption::command);
  }

  private void finishRollback(CometHome cometHome) {
    Home home = cometHome.home();
    Optional<Long> unfinished = CometRollback.unfinished(home);
    if (unfinished.isPresent()) {
      Long height = checkup(cometHome).rollbackHeight(unfinished.get());
      CometRollback.Result done =
          CometRollback.run(home, AppConfig.read(home.appToml()), comet::binary, height);
      log.info("finished an interrupted rollback, to height {}", done.height());
    }
  }

  /** The node comes first and goes last: it holds the home's lock, which covers CometBFT too. */
  private void runWithComet(CometHome home, AppConfig given) {
    CometBinary binary = comet.binary();
    AppConfig config = given.with(AppConfig.COMETBFT_RPC, home.rpcUrl());
    try (StopSignal signal = new StopSignal();
        AppServer node = Node.start(home.home(), config);
        CometProcess cometbft = home.start(binary, config, peers)) {

      // CometBFT panics when the node refuses a block, which would bury the node's own cause.
      signal.awaitOr(
          node.stopped().whenComplete((done, failure) -> cometbft.silence()), cometbft.ended());
    }
  }
}
