package org.vatchain.app.chain;

import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Heights;

/** Which earlier heights a node can still query, and which it can go back to. */
public final class Retention {
  /** How many blocks the kernel's retirement lags, and so how far a rollback can go. */
  public static final int ROLLBACK_BLOCKS_MAX = 10;

  private Retention() {}

  /**
   * The oldest height to keep, so as to have the latest {@code count} and all that a rollback can
   * reach. A count of 0 keeps every height.
   */
  public static long keepFrom(long latest, long count) {
    return count == 0 ? 0 : Math.max(0, latest - Math.max(count - 1, ROLLBACK_BLOCKS_MAX));
  }

  /** The furthest that a rollback can go. */
  public static long lowestUnretired(Heights retained) {
    return Math.max(retained.oldest(), retained.peak() - ROLLBACK_BLOCKS_MAX);
  }

  /**
   * Refuses a height whose steps the kernel may have retired.
   *
   * @param verb what is to be done, such as "roll back to"
   */
  public static void requireUnretired(Heights retained, long height, String verb) {
    long lowest = lowestUnretired(retained);
    if (retained.latest() == 0) {
      throw new BadInput("there is no block to " + verb);
    } else if (height < lowest || height > retained.latest()) {
      throw new BadInput(
          "this node can %s heights %s to %s, not %s"
              .formatted(verb, lowest, retained.latest(), height));
    }
  }

  /** The height that a query means, where 0 is the latest. The refusals are the Cosmos SDK's. */
  public static long queried(long height, Heights retained) {
    if (retained.latest() == 0) {
      throw ErrorCode.INVALID_HEIGHT.because("vatd is not ready; please wait for first block");
    } else if (height > retained.latest()) {
      throw ErrorCode.INVALID_HEIGHT.because(
          "cannot query with height in the future; please provide a valid height (latest height: "
              + retained.latest()
              + ")");
    } else if (height < 0) {
      throw ErrorCode.INVALID_REQUEST.because(
          "cannot query with height < 0; please provide a valid height");
    } else if (height != 0 && height < retained.oldest()) {
      throw ErrorCode.INVALID_REQUEST.because(
          "height %s has been pruned; this node has heights %s to %s"
              .formatted(height, retained.oldest(), retained.latest()));
    }
    return height == 0 ? retained.latest() : height;
  }
}
