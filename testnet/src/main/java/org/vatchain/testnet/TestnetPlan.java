package org.vatchain.testnet;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.client.keys.HdPath;
import org.vatchain.client.keys.Mnemonic;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.dev.DemoChain;

/**
 * A testnet that is yet to be made.
 *
 * @param validators each one's settings, apart from its addresses
 * @param fromDemo gives its genesis, from the one with the accounts and the examples
 * @param staked whether stake chooses its validators, each run by an account of its node's name
 * @param cometbft the executable to run, or none for the pinned one
 */
public record TestnetPlan(
    String chainId,
    List<AppConfig> validators,
    UnaryOperator<Genesis> fromDemo,
    boolean staked,
    int basePort,
    Duration blockTime,
    @Nullable Path cometbft) {
  public static final int VALIDATORS_MAX = 32;

  private static final long POWER = 10;

  /** Writes the nodes' homes, the keyring and, last of all, the manifest. */
  void writeTo(Path directory) {
    List<Ports> ports =
        IntStream.range(0, validators.size()).mapToObj(i -> Ports.ofNode(basePort, i)).toList();
    ports.forEach(Ports::checkFree);
    Map<String, Mnemonic> mnemonics =
        Maps.toMap(
            Iterables.concat(DemoChain.ACCOUNTS, Load.ACCOUNTS, operators()),
            _name -> Mnemonic.generate());
    GenesisDocument genesis =
        GenesisDocument.create(chainId, fromDemo.apply(DemoChain.genesis(mnemonics.values())));

    List<CometHome> homes = new ArrayList<>();
    List<TestnetManifest.Node> nodes = new ArrayList<>();
    for (int i = 0; i < validators.size(); i++) {
      String name = Testnet.nodeName(i);
      CometHome home = new CometHome(new Home(directory.resolve(name)));
      home.createKeys();
      homes.add(home);
      nodes.add(ports.get(i).describe(name, home.nodeKey()));
      genesis =
          genesis.withValidator(new GenesisDocument.Validator(home.validatorKey(), POWER, name));
    }
    if (staked) {
      genesis =
          StakedTestnet.from(
              genesis, name -> requireNonNull(mnemonics.get(name)).derive(HdPath.DEFAULT));
    }
    TestnetManifest manifest = manifest(genesis.appState().naming(), mnemonics, nodes);
    for (int i = 0; i < validators.size(); i++) {
      Testnet.configure(homes.get(i), manifest, i, validators.get(i));
      genesis.write(homes.get(i).home().genesisJson());
    }
    DemoChain.storeKeys(directory, mnemonics);
    manifest.write(directory);
  }

  private List<String> operators() {
    return IntStream.range(0, staked ? validators.size() : 0).mapToObj(Testnet::nodeName).toList();
  }

  private TestnetManifest manifest(
      Naming naming, Map<String, Mnemonic> mnemonics, List<TestnetManifest.Node> nodes) {
    List<TestnetManifest.Account> accounts = new ArrayList<>();
    for (String name : Iterables.concat(DemoChain.ACCOUNTS, operators())) {
      Mnemonic mnemonic = requireNonNull(mnemonics.get(name));
      Address address = mnemonic.derive(HdPath.DEFAULT).address();
      accounts.add(new TestnetManifest.Account(name, address.toString(), mnemonic.phrase()));
    }
    return new TestnetManifest(
        TestnetManifest.VERSION,
        chainId,
        naming.denom(),
        naming.prefix(),
        HdPath.AGORIC,
        accounts,
        nodes,
        basePort,
        blockTime.toMillis(),
        cometbft == null ? null : cometbft.toString());
  }
}
