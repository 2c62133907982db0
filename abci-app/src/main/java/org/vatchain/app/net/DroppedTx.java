package org.vatchain.app.net;

import com.google.common.base.Strings;
import io.grpc.Status;

/**
 * The answer about a transaction that the mempool took and later dropped. It begins as the SDK's
 * does for any that is in no block, since clients match on that.
 */
public final class DroppedTx {
  private static final String MARK = "; the node's mempool dropped it ";

  private DroppedTx() {}

  public static Status status(String hash, long afterHeight, String cause) {
    return Status.NOT_FOUND.withDescription(
        "tx not found: " + hash + MARK + "after block " + afterHeight + ": " + cause);
  }

  public static boolean caused(Throwable failure) {
    return Strings.nullToEmpty(Status.fromThrowable(failure).getDescription()).contains(MARK);
  }
}
