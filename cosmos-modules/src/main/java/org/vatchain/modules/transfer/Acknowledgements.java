package org.vatchain.modules.transfer;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import java.util.Optional;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.modules.ibc.IbcError;

/** The two answers to a transfer: {@code {"result":"AQ=="}} and {@code {"error":"…"}}. */
final class Acknowledgements {
  static final ByteString SUCCESS = ByteString.copyFromUtf8("{\"result\":\"AQ==\"}");

  private Acknowledgements() {}

  /** It is hashed, so it has only the code and its words. The detail goes into an event. */
  static ByteString failure(ErrorCode code) {
    return ByteString.copyFromUtf8(
        "{\"error\":\"%s/%s: %s\"}".formatted(code.codespace(), code.number(), code.words()));
  }

  /** The other chain's reason, if it refused. An answer that says neither settles nothing. */
  static Optional<String> errorIn(ByteString acknowledgement) {
    JsonNode json =
        IbcError.INVALID_ACKNOWLEDGEMENT
            .code()
            .unlessValid("the answer", () -> Json.parse("it", acknowledgement.toStringUtf8()));
    IbcError.INVALID_ACKNOWLEDGEMENT.unless(
        json.size() == 1 && (json.path("result").isTextual() || json.path("error").isTextual()),
        "it must have either a result or an error");
    return Optional.ofNullable(json.path("error").textValue());
  }
}
