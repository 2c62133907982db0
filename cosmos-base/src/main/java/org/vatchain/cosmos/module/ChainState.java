package org.vatchain.cosmos.module;

import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.StoreKey;

/** What the framework itself keeps. It is state, since a node that state-syncs sees no genesis. */
public final class ChainState {
  /** The chain's settings. Modules may keep theirs here too, under keys of their own. */
  public static final StoreKey STORE = new StoreKey("gov", 3);

  /** Which chain this is, and which rules its last block ran under. */
  public record Identity(String chainId, long appVersion) {}

  public static final Item<Identity> IDENTITY = Item.of(STORE, "identity", Identity.class);
  public static final Item<BlockTime> LAST_BLOCK = Item.of(STORE, "block", BlockTime.class);

  private ChainState() {}
}
