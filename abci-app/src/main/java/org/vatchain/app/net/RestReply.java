package org.vatchain.app.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.net.MediaType;
import io.grpc.Status;
import org.vatchain.cdp.text.Json;

/** An HTTP response. */
@SuppressWarnings("ArrayRecordComponent") // Replies are sent, and never compared.
public record RestReply(int httpStatus, ImmutableMap<String, String> headers, byte[] body) {
  public static RestReply of(int httpStatus, MediaType type, byte[] body) {
    return new RestReply(httpStatus, ImmutableMap.of("Content-Type", type.toString()), body);
  }

  public static RestReply json(int httpStatus, byte[] body) {
    return of(httpStatus, MediaType.JSON_UTF_8.withoutParameters(), body);
  }

  /** As the SDK's gateway reports a gRPC status. */
  public static RestReply failure(Status status) {
    int httpStatus =
        switch (status.getCode()) {
          case INVALID_ARGUMENT, FAILED_PRECONDITION -> 400;
          case PERMISSION_DENIED -> 403;
          case NOT_FOUND -> 404;
          case RESOURCE_EXHAUSTED -> 429;
          case UNIMPLEMENTED -> 501;
          case UNAVAILABLE -> 503;
          default -> 500;
        };
    return failure(httpStatus, status);
  }

  public static RestReply failure(int httpStatus, Status status) {
    ObjectNode error =
        Json.object().put("code", status.getCode().value()).put("message", status.getDescription());
    error.putArray("details");
    return json(httpStatus, error.toString().getBytes(UTF_8));
  }

  public RestReply with(String header, String value) {
    return new RestReply(
        httpStatus,
        ImmutableMap.<String, String>builder().putAll(headers).put(header, value).buildOrThrow(),
        body);
  }
}
