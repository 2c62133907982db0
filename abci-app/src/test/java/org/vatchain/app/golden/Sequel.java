package org.vatchain.app.golden;

import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.swingset.MsgSendChunk;

/** The blocks that follow a golden chain's last, and finish what it left unfinished. */
public final class Sequel {
  private static final int BLOCKS = 12;

  final ByteString recallKeeper;
  final ByteString recallSecond;
  final ByteString askChild;
  final ByteString increment;
  final ByteString lastChunk;
  private final List<RequestFinalizeBlock> blocks = new ArrayList<>();

  public Sequel(GoldenChain golden) {
    Signers signers = new Signers();
    for (PrivateKey key : List.of(AUTHORITY, ALICE, BOB)) {
      golden
          .transactions()
          .filter(tx -> tx.payer().equals(key.address()))
          .forEach(tx -> signers.sign(key));
    }
    recallKeeper = signers.call(ALICE, "keeper", "recall", "[]");
    askChild = signers.call(ALICE, "keeper", "askChild", "[]");
    increment = signers.call(ALICE, "java-counter", "increment", "[1]");
    ByteString release = signers.call(ALICE, "keeper", "release", "[]");
    lastChunk =
        signers.sign(
            AUTHORITY,
            golden.sent(MsgSendChunk.class).toBuilder()
                .setChunkIndex(0)
                .setChunkData(golden.missingChunk())
                .build());
    recallSecond = signers.call(BOB, "second", "recall", "[]");
    List<List<ByteString>> txs =
        List.of(
            List.of(recallKeeper, askChild, increment, release, lastChunk),
            List.of(),
            List.of(recallSecond));
    for (int i = 0; i < BLOCKS; i++) {
      blocks.add(TestChain.blockAt(golden.height() + 1 + i, Iterables.get(txs, i, List.of())));
    }
  }

  public List<RequestFinalizeBlock> blocks() {
    return blocks;
  }
}
