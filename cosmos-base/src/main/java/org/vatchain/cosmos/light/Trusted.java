package org.vatchain.cosmos.light;

import com.google.protobuf.ByteString;
import java.time.Instant;
import org.vatchain.proto.comet.Header;

/**
 * What is kept of a trusted block, to verify a later one.
 *
 * @param voters those of that block or of the next
 */
public record Trusted(
    String chainId, long height, Instant time, ByteString nextValidatorsHash, Voters voters) {
  public static Trusted block(SignedBlock block) {
    Header header = block.header();
    return new Trusted(
        header.getChainId(),
        block.height(),
        block.time(),
        header.getNextValidatorsHash(),
        block.voters());
  }

  /** Stands just before the first block, which has the genesis's own time. */
  public static Trusted genesis(String chainId, long initialHeight, Instant time, Voters voters) {
    return new Trusted(chainId, initialHeight - 1, time.minusNanos(1), voters.hash(), voters);
  }
}
