package org.vatchain.cosmos.module;

import java.util.Optional;
import java.util.OptionalLong;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.proto.comet.ConsensusParams;

/** What the framework itself keeps. It is state, since a node that state-syncs sees no genesis. */
public final class ChainState {
  /** The chain's settings. Modules may keep theirs here too, under keys of their own. */
  public static final StoreKey STORE = new StoreKey("gov", 3);

  /** Which chain this is, and which rules its last block ran under. */
  public record Identity(String chainId, long appVersion) {}

  public static final Item<Identity> IDENTITY = Item.of(STORE, "identity", Identity.class);
  public static final Item<BlockTime> LAST_BLOCK = Item.of(STORE, "block", BlockTime.class);

  /** Of every store's keys and records. An upgrade adds to those, and so has not yet changed it. */
  public static final long STORE_FORMAT = 1;

  private static final Item<Long> MAX_GAS = Item.of(STORE, "max_gas", Long.class);

  private static final Item<Long> MAX_BYTES = Item.of(STORE, "max_bytes", Long.class);

  /** No rule comes near a block of this size, so only a smaller limit is kept. */
  private static final long AMPLE_BLOCK_BYTES = 8 << 20;

  private ChainState() {}

  /** The chain's own coin. */
  public static String denom(StateView state) {
    return Naming.of(state).denom();
  }

  /** CometBFT's {@code block.max_bytes}, unless it is ample. Release 0.1.0 never recorded it. */
  public static Optional<Long> maxBytes(StateView state) {
    return MAX_BYTES.find(state);
  }

  /** CometBFT's {@code block.max_gas}, if it is positive. Release 0.1.0 never recorded it. */
  public static OptionalLong maxGas(StateView state) {
    return MAX_GAS.find(state).map(OptionalLong::of).orElse(OptionalLong.empty());
  }

  /** Keeps what the rules need of the parameters that CometBFT is to use from now on. */
  static void follow(State state, ConsensusParams params) {
    if (params.hasBlock()) {
      long bytes = params.getBlock().getMaxBytes();
      keepIfPositive(state, MAX_GAS, params.getBlock().getMaxGas());
      keepIfPositive(state, MAX_BYTES, bytes < AMPLE_BLOCK_BYTES ? bytes : 0);
    }
  }

  private static void keepIfPositive(State state, Item<Long> item, long limit) {
    if (limit > 0) {
      item.set(state, limit);
    } else if (item.find(state).isPresent()) {
      item.remove(state);
    }
  }

  /** Every store has this key from its start, since ICS-23 can prove nothing of an empty one. */
  public static Item<Long> formatOf(StoreKey store) {
    return Item.of(store, "format", Long.class);
  }
}
