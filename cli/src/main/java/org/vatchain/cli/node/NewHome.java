package org.vatchain.cli.node;

import com.google.common.net.HostAndPort;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.cometbft.CometConfig;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.GenesisDocument;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What init and join share: making a node's keys and settings, and saying what was made. */
final class NewHome {
  @Parameters(paramLabel = "MONIKER", arity = "0..1", description = "The node's name among peers.")
  private String moniker = "vatd";

  @Option(
      names = "--peers",
      paramLabel = "ID@ADDR",
      split = ",",
      description = "Nodes to stay connected to.")
  private List<String> peers = new ArrayList<>();

  @Option(
      names = "--p2p-address",
      paramLabel = "ADDR",
      defaultValue = CometConfig.P2P_DEFAULT,
      description = "Where peers connect (default: ${DEFAULT-VALUE}).")
  private HostAndPort p2p;

  @Option(
      names = "--rpc-address",
      paramLabel = "ADDR",
      description = "Where clients reach CometBFT's RPC (default: 127.0.0.1:26657).")
  private @Nullable HostAndPort rpc;

  @Mixin private SettingOptions settings;
  @Mixin private HomeOption option;
  @Mixin private Output output;

  HomeOption option() {
    return option;
  }

  void requireUnused() {
    Home home = option.home();
    for (Path file : List.of(home.genesisJson(), home.configToml(), home.host())) {
      if (Files.exists(file)) {
        throw new BadInput(
            home.root() + " is a node's home already: it has " + home.root().relativize(file));
      }
    }
  }

  void report(CometHome comet, String chainId) {
    output.print(
        Json.object()
            .put("home", comet.home().root().toString())
            .put("chainId", chainId)
            .put("nodeId", comet.nodeKey().nodeId())
            .put("validatorKey", comet.validatorKey().base64()));
  }

  /** The chain's own is not known, so this is the longer of the default and the new node's. */
  long snapshotInterval() {
    return Math.max(
        appConfig(AppConfig.DEFAULT).get(AppConfig.SNAPSHOT_INTERVAL),
        AppConfig.SNAPSHOT_INTERVAL.byDefault());
  }

  String moniker() {
    return moniker;
  }

  /** Writes all but the genesis, and nothing if an option is wrong. */
  CometHome create(GenesisDocument genesis, Supplier<List<String>> peersByDefault) {
    CometConfig config = cometConfig(peers.isEmpty() ? peersByDefault.get() : peers);
    AppConfig app = appConfig(defaultsFor(genesis));
    CometHome comet = new CometHome(option.home());
    comet.createKeys();
    comet.configure(config, app);
    return comet;
  }

  /** Writes the keys and settings that a home has lost. */
  CometHome mend(GenesisDocument genesis) {
    CometHome comet = new CometHome(option.home());
    // The lost settings may have been an archive's, and pruning cannot be undone.
    AppConfig keepingAll =
        defaultsFor(genesis).with(AppConfig.MIN_RETAIN_BLOCKS, 0L).with(AppConfig.KEEP_HEIGHTS, 0L);
    comet.mendSettings(cometConfig(peers), appConfig(keepingAll));
    comet.createKeys();
    return comet;
  }

  private static AppConfig defaultsFor(GenesisDocument genesis) {
    return AppConfig.defaultsIn(genesis.appState().naming().denom());
  }

  private CometConfig cometConfig(List<String> chosenPeers) {
    return new CometConfig(moniker, p2p, chosenPeers, Duration.ofSeconds(1), false);
  }

  private AppConfig appConfig(AppConfig defaults) {
    AppConfig app = settings.applyTo(defaults);
    return rpc == null ? app : app.with(AppConfig.COMETBFT_RPC, URI.create("http://" + rpc));
  }
}
