package org.vatchain.cosmos.store;

import java.util.List;

/** The stores that these tests write to, beside one that stays empty. */
final class TestStores {
  static final StoreKey BANK = new StoreKey("bank", 2);
  static final Stores ALL = Stores.of(List.of(BANK, new StoreKey("acc", 7)));

  private TestStores() {}
}
