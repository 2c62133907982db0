package org.vatchain.modules.upgrade;

import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;

/** The {@code upgrade} store. */
public final class Upgrades {
  static final StoreKey STORE = new StoreKey("upgrade", 6);
  static final Item<UpgradePlan> PLAN = Item.of(STORE, "plan", UpgradePlan.class);

  /** The height at which each plan was applied, by its name. */
  static final StoreMap<Long> APPLIED = StoreMap.of(STORE, "applied/", Long.class);

  private Upgrades() {}

  public static Optional<UpgradePlan> plan(StateView state) {
    return PLAN.find(state);
  }

  /** 0 if no plan of that name has been applied. */
  public static long appliedHeight(StateView state, String name) {
    return APPLIED.find(state, Bytes.of(name)).orElse(0L);
  }
}
