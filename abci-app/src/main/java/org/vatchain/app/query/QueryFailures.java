package org.vatchain.app.query;

import com.google.common.base.CaseFormat;
import com.google.common.base.Strings;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;

/** What a client is told of a query that failed: a status over gRPC and REST, a code over ABCI. */
final class QueryFailures {
  private static final int ERROR_CHARS_MAX = 1100;

  private static final Logger LOG = LoggerFactory.getLogger(QueryFailures.class);

  private QueryFailures() {}

  /** Its words may quote the request, and travel in a header. */
  static Status status(RuntimeException failure) {
    Status status = classify(failure);
    return status.withDescription(
        Text.shorten(Strings.nullToEmpty(status.getDescription()), ERROR_CHARS_MAX));
  }

  /** As the SDK words a gRPC status for ABCI. CosmJS matches on it. */
  static SdkError refusal(RuntimeException failure) {
    if (failure instanceof SdkError refused) {
      return refused;
    }
    Status status = status(failure);
    ErrorCode code =
        switch (status.getCode()) {
          case NOT_FOUND -> ErrorCode.KEY_NOT_FOUND;
          case INVALID_ARGUMENT -> ErrorCode.INVALID_REQUEST;
          default -> ErrorCode.UNKNOWN_REQUEST;
        };
    String name = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, status.getCode().name());
    return code.because("rpc error: code = " + name + " desc = " + status.getDescription());
  }

  private static Status classify(RuntimeException failure) {
    if (failure instanceof StatusRuntimeException known) {
      return known.getStatus();
    } else if (failure instanceof BadInput || failure instanceof SdkError) {
      return Status.INVALID_ARGUMENT.withDescription(failure.getMessage());
    }
    LOG.error("a query failed", failure);
    return Status.INTERNAL.withDescription("the query failed; the node's log says why");
  }
}
