package org.vatchain.app.chain;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import java.util.List;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxRules;

/**
 * The transactions that are on their way into a block. Each would otherwise be decoded for every
 * recheck, for the proposal, for the vote and for the block. Thread-safe.
 */
final class DecodedTxs {
  private static final long BYTES_MAX = 64 << 20;

  /** About how much room a decoded transaction takes, for each of its bytes. */
  private static final int EXPANSION = 16;

  /** Larger ones are few in a block, and would push many out. */
  private static final int TX_BYTES_MAX = 1024;

  private final TxRules rules;
  private final Cache<ByteString, Transaction.Decoded> kept =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(BYTES_MAX)
          .<ByteString, Transaction.Decoded>weigher((bytes, tx) -> EXPANSION * bytes.size())
          .build();

  DecodedTxs(TxRules rules) {
    this.rules = rules;
  }

  Transaction decode(ByteString bytes) {
    Transaction known = kept.getIfPresent(bytes);
    return known == null ? rules.decode(bytes) : known;
  }

  void keep(ByteString bytes, Transaction.Decoded tx) {
    if (bytes.size() <= TX_BYTES_MAX) {
      kept.put(bytes, tx);
    }
  }

  void forget(List<ByteString> txs) {
    kept.invalidateAll(txs);
  }
}
