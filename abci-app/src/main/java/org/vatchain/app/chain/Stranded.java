package org.vatchain.app.chain;

import java.util.HashMap;
import java.util.Map;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.sdk.BlockTime;

/**
 * Finds the transactions that no block is taking. CometBFT sends each to a peer once, so one that
 * the validators refused just then would stay here for ever, and block its signer.
 */
final class Stranded {
  /** Both must pass, so that neither quick blocks nor a pause of the chain evicts anything. */
  private static final long BLOCKS = 20;

  private static final long MILLIS = 120_000;

  /** When each began to wait. One that a block's rechecks leave out has gone, and is forgotten. */
  private Map<Hash, BlockTime> former = Map.of();

  private Map<Hash, BlockTime> current = new HashMap<>();
  private long height;

  /** Notes a transaction that is rechecked before {@code next}, and says whether to evict it. */
  boolean includes(Hash tx, BlockTime next) {
    if (next.height() != height) {
      height = next.height();
      former = current;
      current = new HashMap<>();
    }
    BlockTime since = former.getOrDefault(tx, next);
    boolean stranded =
        next.height() - since.height() >= BLOCKS
            && next.timeMillis() - since.timeMillis() >= MILLIS;
    if (!stranded) {
      current.put(tx, since);
    }
    return stranded;
  }
}
