package org.vatchain.cli.node;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.NamingOptions;
import org.vatchain.cli.ValidatorOptions;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.GenesisDocument;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd init}. */
@Command(
    name = "init",
    description = "Make a node's home: its keys, its settings and a genesis.",
    footer = {
      "  vatd init first --chain-id demo --authority alice",
      "  vatd init first --chain-id shop --prefix shop --denom ushop --authority alice",
      "  vatd init second --genesis genesis.json --peers ID@first.example:26656",
      "  vatd init first --mend --p2p-address 0.0.0.0:26656"
    })
public final class InitCommand implements Runnable {
  @Option(
      names = "--chain-id",
      paramLabel = "ID",
      description = "Of a new chain (default: vatchain).")
  private @Nullable String chainId;

  @Option(
      names = "--authority",
      paramLabel = "ACCOUNT",
      description =
          "Who governs a new chain: an address, or a key's name. It cannot start without one.")
  private @Nullable String authority;

  @Option(
      names = "--genesis",
      paramLabel = "FILE",
      description = "Use this genesis. Without it, the node is the one validator of a new chain.")
  private @Nullable Path genesisFile;

  @Option(
      names = "--mend",
      description = "In an existing home, write only the keys and settings that are missing.")
  private boolean mend;

  @Mixin private NamingOptions naming;
  @Mixin private NewHome newHome;

  @Override
  public void run() {
    if (mend) {
      if (describesNewChain() || genesisFile != null) {
        throw new BadInput("--mend leaves the genesis as it is, and takes no option about it");
      }
      GenesisDocument present = GenesisDocument.read(newHome.option().initialized().genesisJson());
      newHome.report(newHome.mend(present), present.chainId());
      return;
    }
    newHome.requireUnused();
    GenesisDocument genesis = genesis();
    CometHome comet = newHome.create(genesis, List::of);
    if (genesisFile == null) {
      genesis
          .withValidator(
              new GenesisDocument.Validator(
                  comet.validatorKey(), ValidatorOptions.POWER_DEFAULT, newHome.moniker()))
          .write(comet.home().genesisJson());
    } else {
      HomeFiles.write(comet.home().genesisJson(), TextFiles.read(genesisFile));
    }
    newHome.report(comet, genesis.chainId());
  }

  private boolean describesNewChain() {
    return chainId != null || authority != null || naming.areGiven();
  }

  private GenesisDocument genesis() {
    if (genesisFile == null) {
      naming.naming().adopt();
      Genesis state =
          Genesis.of(
              authority == null
                  ? GenesisDocument.NO_AUTHORITY
                  : newHome.option().address(authority));
      return GenesisDocument.create(requireNonNullElse(chainId, "vatchain"), naming.applyTo(state));
    } else if (describesNewChain()) {
      throw new BadInput(
          "--chain-id, --authority, --prefix and --denom are for a new chain; --genesis has its own");
    }
    return GenesisDocument.read(genesisFile);
  }
}
