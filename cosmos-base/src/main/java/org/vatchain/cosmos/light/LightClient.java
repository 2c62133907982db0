package org.vatchain.cosmos.light;

import com.google.protobuf.ByteString;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.comet.LightBlock;

/**
 * Finds a way from a trusted block to another, through the blocks of a node that may lie.
 *
 * @param node gives the block at a height
 */
public record LightClient(HeaderVerifier verifier, LongFunction<LightBlock> node, Instant now) {
  /** The most blocks that one search fetches. */
  public static final int BLOCKS_MAX = 2000;

  /** The block that has this hash, which needs no votes to be believed. */
  public SignedBlock pinned(long height, Hash hash) {
    SignedBlock block = fetch(height);
    if (!block.hash().equals(hash)) {
      throw new BadInput(
          "the node's block %s has the hash %s, not the trusted %s"
              .formatted(height, Text.hex(block.hash()), Text.hex(hash)));
    }
    return block;
  }

  /** A later block. Where the validators have changed too much for one leap, it halves the leap. */
  public SignedBlock after(Trusted start, long height) {
    Trusted trusted = start;
    Deque<SignedBlock> ahead = new ArrayDeque<>(List.of(fetch(height)));
    for (int fetched = 1; fetched <= BLOCKS_MAX; ) {
      SignedBlock next = ahead.element();
      if (reaches(trusted, next)) {
        if (next.height() == height) {
          return next;
        }
        trusted = Trusted.block(ahead.pop());
      } else {
        ahead.push(fetch(trusted.height() + (next.height() - trusted.height()) / 2));
        fetched++;
      }
    }
    throw tooFar(start.height(), height);
  }

  /** The same block or an earlier one, by the hash that each header has of the one before. */
  public SignedBlock before(SignedBlock start, long height) {
    if (start.height() - height > BLOCKS_MAX) {
      throw tooFar(start.height(), height);
    }
    SignedBlock block = start;
    while (block.height() > height) {
      ByteString parent = block.header().getLastBlockId().getHash();
      if (parent.isEmpty()) {
        throw new BadInput("the chain begins at block " + block.height());
      }
      block = pinned(block.height() - 1, new Hash(Bytes.wrap(parent.toByteArray())));
    }
    return block;
  }

  private boolean reaches(Trusted trusted, SignedBlock block) {
    return switch (judging(block.height(), () -> verifier.verify(trusted, block, now))) {
      case VERIFIED -> true;
      case TOO_FAR -> false;
      case EXPIRED ->
          throw new BadInput(
              "the trusted block, of " + trusted.time() + ", is past the trusting period");
    };
  }

  private SignedBlock fetch(long height) {
    LightBlock answer = node.apply(height);
    return judging(
        height,
        () -> {
          SignedBlock block = SignedBlock.fromProto(answer);
          BadInput.require(block.height() == height, "it has another height");
          return block;
        });
  }

  private static <T> T judging(long height, Supplier<T> check) {
    try {
      return check.get();
    } catch (BadInput e) {
      throw new BadInput("the node's block " + height + " is not valid: " + e.getMessage(), e);
    }
  }

  private static BadInput tooFar(long from, long to) {
    return new BadInput(
        "block %s is over %s headers away from the trusted block %s"
            .formatted(to, BLOCKS_MAX, from));
  }
}
