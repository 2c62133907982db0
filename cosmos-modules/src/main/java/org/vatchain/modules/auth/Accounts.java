package org.vatchain.modules.auth;

import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.auth.BaseAccount;

/** The {@code acc} store. */
public final class Accounts {
  static final StoreKey STORE = new StoreKey("acc", 1);

  /** By the bytes of the address. */
  static final StoreMap<Account> BY_ADDRESS = StoreMap.of(STORE, "\1", Account.class);

  private static final StoreMap<MultisigKey> MULTISIGS =
      StoreMap.of(STORE, "\3", MultisigKey.class);

  private static final Item<Long> NEXT_NUMBER = Item.of(STORE, "\2", Long.class);

  public Optional<Account> find(StateView state, Address address) {
    return BY_ADDRESS.find(state, address.bytes());
  }

  /** Nothing until the account has signed. */
  public Optional<AccountKey> keyOf(StateView state, Address address) {
    return find(state, address).flatMap(account -> keyOf(state, address, account));
  }

  static Optional<AccountKey> keyOf(StateView state, Address address, Account account) {
    return Optional.<AccountKey>ofNullable(account.key())
        .or(() -> MULTISIGS.find(state, address.bytes()));
  }

  static void put(
      State state, Address address, long number, long sequence, Optional<AccountKey> key) {
    AccountKey given = key.orElse(null);
    if (given instanceof MultisigKey shared) {
      MULTISIGS.put(state, address.bytes(), shared);
    }
    BY_ADDRESS.put(
        state,
        address.bytes(),
        new Account(number, sequence, given instanceof PublicKey single ? single : null));
  }

  /** Takes in the accounts of a genesis, with their own numbers. */
  static void load(State state, List<BaseAccount> accounts) {
    Fields.requireDistinct("account", accounts, each -> Address.parse(each.getAddress()));
    Fields.requireDistinct("account number", accounts, BaseAccount::getAccountNumber);
    for (BaseAccount each : accounts) {
      Address address = Address.parse(each.getAddress());
      long number = each.getAccountNumber();
      Optional<AccountKey> key =
          each.hasPubKey() ? Optional.of(AccountKey.of(each.getPubKey())) : Optional.empty();
      if (key.isPresent() && !key.get().address().equals(address)) {
        throw new BadInput("the key of " + address + " is another address's");
      } else if (number < 0 || number > Integer.MAX_VALUE || each.getSequence() < 0) {
        throw new BadInput("the number or the sequence of " + address + " is too large");
      }
      put(state, address, number, each.getSequence(), key);
      NEXT_NUMBER.set(state, Math.max(number + 1, NEXT_NUMBER.find(state).orElse(0L)));
    }
  }

  /** Opens the account of one who is granted something, unless users may not pay it. */
  public void openForGrantee(Context context, Address grantee) {
    if (context.isBlocked(grantee) && find(context.state(), grantee).isEmpty()) {
      throw ErrorCode.UNAUTHORIZED.because(grantee + " is not allowed to receive funds");
    }
    open(context.state(), grantee);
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
