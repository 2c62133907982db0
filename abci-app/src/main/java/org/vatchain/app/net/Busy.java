package org.vatchain.app.net;

import com.google.common.base.Strings;
import io.grpc.Status;

/** The refusal of a request that is within every limit, but finds no room. It may be sent again. */
public final class Busy {
  private static final String OPENING = "the node is busy with ";

  private Busy() {}

  public static Status with(String work) {
    return Status.RESOURCE_EXHAUSTED.withDescription(OPENING + work + "; try again");
  }

  /** Whether a failure, or a cause of it, is this refusal. */
  public static boolean caused(Throwable failure) {
    Status status = Status.fromThrowable(failure);
    return status.getCode() == Status.Code.RESOURCE_EXHAUSTED
        && Strings.nullToEmpty(status.getDescription()).startsWith(OPENING);
  }
}
