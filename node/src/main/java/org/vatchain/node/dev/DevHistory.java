package org.vatchain.node.dev;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.query.Consensus;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.blocks.GetBlockResponse;
import org.vatchain.proto.comet.Header;

/** The dev chain's latest blocks and transactions, in bounded memory. A restart forgets them. */
final class DevHistory {
  private static final long BYTES_MAX = 64 << 20;
  private static final int ENTRY_OVERHEAD_BYTES = 1000;

  private final Cache<Hash, Consensus.Included> txs =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(BYTES_MAX)
          .weigher(
              (Hash hash, Consensus.Included tx) ->
                  ENTRY_OVERHEAD_BYTES + tx.tx().size() + 4 * tx.result().getSerializedSize())
          .build();
  private final Cache<Long, GetBlockResponse> blocks =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(BYTES_MAX)
          .weigher(
              (Long height, GetBlockResponse block) ->
                  ENTRY_OVERHEAD_BYTES + block.getSerializedSize())
          .build();
  private volatile long latest;

  void add(Header header, List<ByteString> included, List<ExecTxResult> results) {
    GetBlockResponse.Builder block = GetBlockResponse.newBuilder();
    block.getBlockBuilder().setHeader(header).getDataBuilder().addAllTxs(included);
    blocks.put(header.getHeight(), block.build());
    latest = header.getHeight();
    for (int i = 0; i < included.size(); i++) {
      ByteString tx = included.get(i);
      txs.put(
          Hash.of(tx.toByteArray()),
          new Consensus.Included(header.getHeight(), header.getTime(), tx, results.get(i)));
    }
  }

  Optional<Consensus.Included> find(Hash tx) {
    return Optional.ofNullable(txs.getIfPresent(tx));
  }

  GetBlockResponse block(long height) {
    GetBlockResponse block = blocks.getIfPresent(height == 0 ? latest : height);
    if (block == null) {
      throw new BadInput(
          height > latest || height == 0
              ? "height "
                  + height
                  + " must be less than or equal to the current blockchain height "
                  + latest
              : "the dev chain no longer has block " + height);
    }
    return block;
  }
}
