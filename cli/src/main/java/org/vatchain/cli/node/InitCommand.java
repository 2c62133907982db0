package org.vatchain.cli.node;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.text.Json;
import org.vatchain.app.text.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.terminal.Output;
import org.vatchain.testnet.cometbft.CometConfig;
import org.vatchain.testnet.cometbft.CometHome;
import org.vatchain.testnet.cometbft.GenesisDocument;
import org.vatchain.testnet.files.HomeFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd init}. */
@Command(
    name = "init",
    description = "Make a node's home: its keys, its settings and a genesis.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  vatd init first --chain-id demo --authority alice",
      "  vatd init second --genesis genesis.json --peers ID@first.example:26656"
    })
public final class InitCommand implements Runnable {
  /** No key has this address, so nobody governs a chain until someone is named. */
  private static final Address NO_AUTHORITY = Address.ofModule("nobody");

  private static final long POWER = 10;

  @Parameters(paramLabel = "MONIKER", arity = "0..1", description = "The node's name among peers.")
  private String moniker = "vatd";

  @Option(
      names = "--chain-id",
      paramLabel = "ID",
      description = "Of a new chain (default: vatchain).")
  private @Nullable String chainId;

  @Option(
      names = "--authority",
      paramLabel = "ACCOUNT",
      description = "Who governs a new chain: an address, or a key's name.")
  private @Nullable String authority;

  @Option(
      names = "--genesis",
      paramLabel = "FILE",
      description = "Use this genesis. Without it, the node is the one validator of a new chain.")
  private @Nullable Path genesisFile;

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
  @Mixin private HomeOption home;
  @Mixin private Output output;

  @Override
  public void run() {
    for (Path file : List.of(home.home().genesisJson(), home.home().configToml())) {
      if (Files.exists(file)) {
        throw new BadInput(home.path() + " is a node's home already: it has " + file.getFileName());
      }
    }
    CometConfig config = new CometConfig(moniker, p2p, peers, Duration.ofSeconds(1), false);
    AppConfig app = settings.applyTo(AppConfig.DEFAULT);
    GenesisDocument genesis = genesis();

    CometHome comet = new CometHome(home.home());
    comet.createKeys();
    comet.configure(
        config, rpc == null ? app : app.with(AppConfig.COMETBFT_RPC, URI.create("http://" + rpc)));
    if (genesisFile == null) {
      genesis
          .withValidator(new GenesisDocument.Validator(comet.validatorKey(), POWER, moniker))
          .write(home.home().genesisJson());
    } else {
      HomeFiles.write(home.home().genesisJson(), TextFiles.read(genesisFile));
    }
    output.print(
        Json.object()
            .put("home", home.path().toString())
            .put("chainId", genesis.chainId())
            .put("nodeId", comet.nodeKey().nodeId())
            .put("validatorKey", comet.validatorKey().base64()));
  }

  private GenesisDocument genesis() {
    if (genesisFile == null) {
      Genesis state = Genesis.of(authority == null ? NO_AUTHORITY : home.address(authority));
      return GenesisDocument.create(requireNonNullElse(chainId, "vatchain"), state);
    } else if (chainId != null || authority != null) {
      throw new BadInput("--chain-id and --authority are for a new chain; --genesis has its own");
    }
    return GenesisDocument.read(genesisFile);
  }
}
