package org.vatchain.app.auth;

import java.util.Optional;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.store.Item;
import org.vatchain.app.store.State;
import org.vatchain.app.store.StateView;
import org.vatchain.app.store.StoreName;
import org.vatchain.app.store.Table;

/** The {@code acc} store. */
public final class Accounts {
  /** By the bytes of the address. */
  public static final Table<Account> BY_ADDRESS = Table.of(StoreName.ACC, "\1", Account.class);

  private static final Item<Long> NEXT_NUMBER = Item.of(StoreName.ACC, "\2", Long.class);

  private Accounts() {}

  public static Optional<Account> find(StateView state, Address address) {
    return BY_ADDRESS.find(state, address.bytes());
  }

  /** Gives an address the next account number, unless it has one. */
  public static void open(State state, Address address) {
    if (find(state, address).isEmpty()) {
      long number = NEXT_NUMBER.find(state).orElse(0L);
      NEXT_NUMBER.set(state, number + 1);
      BY_ADDRESS.put(state, address.bytes(), new Account(number, 0, null));
    }
  }
}
