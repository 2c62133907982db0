package org.vatchain.node.flood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.Ballast;
import org.vatchain.app.testing.TestChain;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.tx.TxResponse;

/** No limit keeps out the largest bundle, even on a small node . */
class LargestBundleTest {
  @TempDir Path directory;

  @Test
  void theLastChunkOfTheLargestBundleFitsWithEstimatedGas() throws IOException {
    try (SmallNode node = new SmallNode(directory);
        NodeClient client = NodeClient.connect(node.grpc())) {
      TxSender sender = new TxSender(client, AUTHORITY, TxTerms.AUTOMATIC);

      // The dearest way: not gzipped, and with a full chunk last.
      ByteString json = Ballast.json(Ballast.LARGEST_BYTES, 100);
      sender.commit(Ballast.manifest(json, 0));
      List<MsgSendChunk> chunks = Ballast.chunks(1, json);
      TxSender hasty = new TxSender(client, AUTHORITY, TxTerms.AUTOMATIC.withGas(TestChain.GAS));
      chunks.subList(2, chunks.size()).forEach(hasty::broadcast);
      hasty.commit(chunks.get(1));
      TxResponse last = sender.commit(chunks.get(0));
      assertThat(sender.outcomeOf(last).getResult()).contains("b1-");
      assertThat(last.getGasUsed()).isBetween(230_000_000L, 240_000_000L);
      node.assertMakesBlocks();
    }
  }
}
