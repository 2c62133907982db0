package org.vatchain.node.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.vatchain.cdp.Hash;
import org.vatchain.client.keys.HdPath;
import org.vatchain.client.keys.Mnemonic;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;

/** The dev chain's accounts. Their keys follow from their names, so everybody has them. */
public final class DevAccounts {
  public static final String CHAIN_ID = "vatchain-dev";

  /** With Agoric's stack it has the id that Agoric's dapps and tools expect of a local chain. */
  public static final String AGORIC_CHAIN_ID = "agoriclocal";

  /** Written out, since deriving them would slow every transfer. */
  public static final ImmutableSet<String> ADDRESSES =
      ImmutableSet.of(
          "agoric14wnt6cyu8jxcs7kqwsx7chh5x9eqws83d5uksg",
          "agoric14suvn364z9pgyh6nf78gwecac62sadl5u8ev2q",
          "agoric1nd4thmt7s8fnft2cmdycyt6wgsq5c2a9r2mz7x",
          "agoric1my8ylruwzejh00gys8qqa6mpk02l05mpdt97e2");

  /** Deriving one is slow on purpose. */
  private static final Map<String, PrivateKey> KEYS = new ConcurrentHashMap<>();

  private DevAccounts() {}

  /** On any chain, whatever its prefix. */
  public static boolean includes(Address address) {
    return ADDRESSES.contains(Address.bech32(Address.DEFAULT_PREFIX, address.bytes().array()));
  }

  public static ImmutableMap<String, Mnemonic> mnemonics() {
    return Maps.toMap(DemoChain.ACCOUNTS, DevAccounts::mnemonic);
  }

  public static PrivateKey key(String name) {
    return KEYS.computeIfAbsent(name, unused -> mnemonic(name).derive(HdPath.DEFAULT));
  }

  private static Mnemonic mnemonic(String name) {
    return Mnemonic.fromEntropy(
        Hash.tagged("vatchain/dev/1", name.getBytes(UTF_8)).bytes().array());
  }
}
