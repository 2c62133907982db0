package org.vatchain.node.dev;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.vatchain.app.genesis.AgoricConfig;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.keys.HdPath;
import org.vatchain.client.keys.Keyring;
import org.vatchain.client.keys.Mnemonic;
import org.vatchain.client.keys.StoredKey;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.examples.Examples;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.VatSpec;

/** What the dev chain and a testnet start with: funded accounts, and the examples. */
public final class DemoChain {
  public static final String DENOM = "ubld";

  /** The first is the chain's authority. */
  public static final ImmutableList<String> ACCOUNTS =
      ImmutableList.of("authority", "alice", "bob", "carol");

  public static final Coins FUNDS = Coins.of(DENOM, BigInteger.TEN.pow(12));

  private DemoChain() {}

  /** A genesis that funds these keys, and gives the authority to the first. */
  public static Genesis genesis(Collection<Mnemonic> funded) {
    List<Address> addresses =
        funded.stream().map(mnemonic -> mnemonic.derive(HdPath.DEFAULT).address()).toList();
    Genesis genesis = Genesis.of(addresses.get(0));
    for (Address address : addresses) {
      genesis = genesis.withAccount(address, FUNDS);
    }
    return withExamples(genesis);
  }

  /** Adds Agoric's stack, and gives every account the coins that it knows. */
  public static Genesis withAgoric(Genesis genesis, AgoricConfig config) {
    Coins more =
        config.denoms().stream()
            .map(denom -> Coins.of(denom, FUNDS.amountOf(DENOM)))
            .reduce(Coins.NONE, Coins::plus);
    return config.addTo(genesis.withMoreForAll(more));
  }

  public static Genesis withExamples(Genesis genesis) {
    for (Action.NamedBundle example : Examples.bundles()) {
      JsonNode json = Json.parse("an example", example.bundle().json().text());
      genesis = genesis.withBundle(requireNonNull(example.name()), json);
    }
    for (VatSpec vat : Examples.vats()) {
      genesis = genesis.withVat(vat);
    }
    return genesis;
  }

  /** Puts the keys in a home's keyring, unencrypted, leaving alone any name that is taken. */
  public static void storeKeys(Path home, Map<String, Mnemonic> mnemonics) {
    Keyring keyring = new Keyring(home);
    Maps.filterKeys(mnemonics, name -> keyring.find(name).isEmpty())
        .forEach(
            (name, mnemonic) ->
                keyring.add(name, StoredKey.plain(mnemonic.secret(HdPath.DEFAULT))));
  }
}
