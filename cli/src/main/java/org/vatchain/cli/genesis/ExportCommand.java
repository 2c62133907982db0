package org.vatchain.cli.genesis;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.chain.UpgradeGate;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cli.HomeOption;
import org.vatchain.cosmos.module.BlockRun;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.cosmos.store.HostReader;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.modules.authority.Validators;
import org.vatchain.node.cometbft.CometKey;
import org.vatchain.node.cometbft.GenesisDocument;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd export}. */
@Command(
    name = "export",
    description = "Write the Cosmos state, without the vats, as a genesis. The node may run.",
    footer = {
      "  vatd export > state.json",
      "  vatd export --height 5000 --output-document state.json"
    })
public final class ExportCommand implements Runnable {
  @Option(
      names = "--height",
      paramLabel = "H",
      description = "The state after this block (default: the latest).")
  private long height;

  @Option(names = "--output-document", paramLabel = "FILE", description = "In place of stdout.")
  private @Nullable Path file;

  @Mixin private HomeOption option;

  @Override
  public void run() {
    Home home = option.initialized();
    GenesisDocument first = GenesisDocument.read(home.genesisJson());
    ModuleSet modules = Release.CURRENT.describe();
    try (HostReader host = HostReader.open(home.host(), modules.stores())) {
      if (host.heights().latest() == 0) {
        throw new BadInput("the node in " + home.root() + " has committed no block");
      }
      StoreView state = host.at(Retention.queried(height, host.heights()));
      UpgradeGate.appVersion(state, Release.CURRENT);
      Naming.of(state).adopt();
      GenesisDocument next =
          first.goingOnFrom(
              ChainState.LAST_BLOCK.get(state), new BlockRun(modules, new Overlay(state)).export());
      for (Map.Entry<Bytes, Validators.Validator> each : Validators.all(state).entrySet()) {
        next =
            next.withValidator(
                new GenesisDocument.Validator(
                    new CometKey(each.getKey()), each.getValue().power(), each.getValue().name()));
      }
      if (file == null) {
        System.out.print(next);
      } else {
        next.write(file);
      }
    }
  }
}
