package org.vatchain.cli.node;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.cdp.BadInput;
import org.vatchain.client.keys.Mnemonic;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.node.dev.DevAccounts;
import org.vatchain.testnet.Testnet;

/** The home of a dev chain: its settings, its accounts' keys and its genesis. */
public final class DevHome {
  private DevHome() {}

  /** Makes one with the examples, unless the directory is one already. */
  public static Home prepare(Path directory) {
    return prepare(directory, AppConfig.DEFAULT, UnaryOperator.identity());
  }

  static Home prepare(Path directory, AppConfig settings, UnaryOperator<Genesis> fromDemo) {
    Home home = new Home(directory);
    if (Files.exists(home.configToml()) || Testnet.existsIn(directory)) {
      // Blocks of the dev chain's making would ruin a real node's state.
      throw new BadInput(directory + " belongs to a CometBFT node; give vatd dev another home");
    }
    if (!Files.exists(home.appToml())) {
      settings.write(home.appToml());
    }
    if (!Files.exists(home.genesisJson())) {
      Map<String, Mnemonic> mnemonics = DevAccounts.mnemonics();
      DemoChain.storeKeys(directory, mnemonics);
      Genesis genesis = fromDemo.apply(DemoChain.genesis(mnemonics.values()));
      String chainId =
          genesis.hasAgoricStack() ? DevAccounts.AGORIC_CHAIN_ID : DevAccounts.CHAIN_ID;
      GenesisDocument.create(chainId, genesis).write(home.genesisJson());
    } else {
      GenesisDocument.read(home.genesisJson());
    }
    return home;
  }
}
