package org.vatchain.modules.auth;

import java.util.Optional;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;

/** The {@code acc} store. */
public final class Accounts {
  static final StoreKey STORE = new StoreKey("acc", 1);

  /** By the bytes of the address. */
  static final StoreMap<Account> BY_ADDRESS = StoreMap.of(STORE, "\1", Account.class);

  private static final Item<Long> NEXT_NUMBER = Item.of(STORE, "\2", Long.class);

  public Optional<Account> find(StateView state, Address address) {
    return BY_ADDRESS.find(state, address.bytes());
  }

  /** Gives an address the next account number, unless it has one. */
  public void open(State state, Address address) {
    if (find(state, address).isEmpty()) {
      long number = NEXT_NUMBER.find(state).orElse(0L);
      NEXT_NUMBER.set(state, number + 1);
      BY_ADDRESS.put(state, address.bytes(), new Account(number, 0, null));
    }
  }
}
