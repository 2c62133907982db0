package org.vatchain.cosmos.module;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;

/** A chain's own address prefix and coin, which its genesis fixes. */
public record Naming(String prefix, String denom) {
  public static final Naming DEFAULT = new Naming(Address.DEFAULT_PREFIX, "ubld");

  private static final String PREFIX_KEY = "bech32_prefix";
  private static final String DENOM_KEY = "denom";
  public static final ImmutableList<String> GENESIS_KEYS = ImmutableList.of(PREFIX_KEY, DENOM_KEY);

  /** Absent on a chain that has the default, as all of release 0.1.0 do. */
  private static final Item<Naming> STORED = Item.of(ChainState.STORE, "naming", Naming.class);

  public Naming {
    Address.checkPrefix(prefix);
    Coins.checkDenom(denom);
  }

  public static Naming of(StateView state) {
    return STORED.find(state).orElse(DEFAULT);
  }

  public static Naming read(Fields appState) {
    return new Naming(
        appState
            .optional(PREFIX_KEY, node -> Address.checkPrefix(Fields.text(node)))
            .orElse(DEFAULT.prefix),
        appState
            .optional(DENOM_KEY, node -> Coins.checkDenom(Fields.text(node)))
            .orElse(DEFAULT.denom));
  }

  public void writeTo(ObjectNode appState) {
    appState.put(PREFIX_KEY, prefix).put(DENOM_KEY, denom);
  }

  /** Has this process write and read addresses as the chain does. */
  public void adopt() {
    Address.adoptPrefix(prefix);
  }

  void store(State state) {
    if (!equals(DEFAULT)) {
      STORED.set(state, this);
    }
  }

  /** Addresses enter the state as text too, so no block may run under another prefix. */
  void requireAdopted() {
    if (!prefix.equals(Address.prefix())) {
      throw new LocalFault(
          "the chain's prefix is " + prefix + ", but this process has " + Address.prefix());
    }
  }
}
