package org.vatchain.node.dev;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.stream.IntStream;
import org.vatchain.app.query.Consensus;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.comet.Block;
import org.vatchain.proto.comet.BlockID;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.comet.Header;

/**
 * A block of the dev chain, and what came of it.
 *
 * @param commit the votes for it, which the next block holds
 */
public record DevBlock(
    Block block, Commit commit, ResponseFinalizeBlock results, List<ByteString> txHashes) {
  /** A transaction, by its place. */
  public record Entry(DevBlock block, int index) {
    public ByteString bytes() {
      return block.block().getData().getTxs(index);
    }

    public ByteString hash() {
      return block.txHashes().get(index);
    }

    public ExecTxResult result() {
      return block.results().getTxResults(index);
    }

    /** The attributes that CometBFT adds to a transaction's own. */
    public ListMultimap<String, String> place() {
      return ImmutableListMultimap.of(
          "tx.hash", Text.hex(hash().toByteArray()), "tx.height", Long.toString(block.height()));
    }

    Consensus.Included included() {
      return new Consensus.Included(block.height(), block.header().getTime(), bytes(), result());
    }
  }

  public Header header() {
    return block.getHeader();
  }

  public long height() {
    return header().getHeight();
  }

  public BlockID id() {
    return commit.getBlockId();
  }

  public List<Entry> txs() {
    return IntStream.range(0, txHashes.size()).mapToObj(index -> new Entry(this, index)).toList();
  }
}
