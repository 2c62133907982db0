package org.vatchain.app.query;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.blocks.GetBlockResponse;
import org.vatchain.proto.blocks.GetValidatorSetResponse;
import org.vatchain.proto.comet.DefaultNodeInfo;
import org.vatchain.proto.comet.LightBlock;

/**
 * The consensus engine, as clients see it: CometBFT, or the dev chain's clock. A height of 0 is the
 * latest. A method that cannot answer throws {@link BadInput} or a gRPC status.
 */
public interface Consensus {
  /** A transaction in a block, and its result. */
  record Included(long height, Timestamp time, ByteString tx, ExecTxResult result) {}

  /** One page of a search, and how many transactions match in all. */
  record Found(List<Included> txs, long total) {}

  /** Offers a transaction to the mempool, and gives its verdict. */
  ResponseCheckTx broadcast(ByteString tx);

  Optional<Included> find(Hash tx);

  /** Searches by a CometBFT event query. Pages count from 1. */
  Found search(String query, long page, int limit, boolean descending);

  GetBlockResponse block(long height);

  GetValidatorSetResponse validators(long height);

  LightBlock lightBlock(long height);

  DefaultNodeInfo nodeInfo();

  boolean isSyncing();
}
