package org.vatchain.app.chain;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.tx.Transaction;

/** What a proposal has room for. */
public final class BlockSpace {
  /** With these two limits a proposal, and a block's hashed results, fit gRPC's 4 MiB. */
  private static final int BYTES_MAX = 7 << 19;

  public static final int TXS_MAX = 10_000;

  record Candidate(ByteString bytes, Transaction.Decoded tx) {}

  private BlockSpace() {}

  static boolean isWithinLimits(List<ByteString> txs) {
    return txs.size() <= TXS_MAX
        && txs.stream().mapToLong(BlockSpace::sizeInBlock).sum() <= BYTES_MAX;
  }

  /**
   * Takes candidates in order. One that does not fit, in the block or in one of the rooms, waits
   * for the next block, and so do its signers' later ones.
   */
  static List<ByteString> fill(
      List<Candidate> candidates, List<MempoolRule.Room> rooms, long bytesMax) {
    long bytesLeft = Math.min(bytesMax, BYTES_MAX);
    Set<Address> waiting = new HashSet<>();
    List<ByteString> chosen = new ArrayList<>();
    for (Candidate candidate : candidates) {
      Transaction.Decoded tx = candidate.tx();
      long size = sizeInBlock(candidate.bytes());
      if (chosen.size() == TXS_MAX) {
        break;
      } else if (size > bytesLeft
          || !Collections.disjoint(waiting, tx.signers())
          || !rooms.stream().allMatch(room -> room.fits(tx))) {
        waiting.addAll(tx.signers());
      } else {
        chosen.add(candidate.bytes());
        bytesLeft -= size;
        rooms.forEach(room -> room.take(tx));
      }
    }
    return chosen;
  }

  /** Puts a transaction before a proposal's others, of which the last make way for it. */
  static List<ByteString> withFirst(ByteString first, List<ByteString> chosen, long bytesMax) {
    long bytesLeft = Math.min(bytesMax, BYTES_MAX);
    List<ByteString> all = new ArrayList<>();
    for (ByteString tx : Iterables.limit(Iterables.concat(List.of(first), chosen), TXS_MAX)) {
      bytesLeft -= sizeInBlock(tx);
      if (bytesLeft < 0) {
        break;
      }
      all.add(tx);
    }
    return all;
  }

  /** With its tag and length, as CometBFT counts it. */
  private static long sizeInBlock(ByteString tx) {
    return CodedOutputStream.computeBytesSize(1, tx);
  }
}
