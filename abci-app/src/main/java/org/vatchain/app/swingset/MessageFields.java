package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.worker.passable.ArgumentLimits;

/** Checks the names and the JSON in the messages about vats. */
final class MessageFields {
  private static final int NAME_CHARS_MAX = 256;

  private MessageFields() {}

  @CanIgnoreReturnValue
  static String name(String field, String name) {
    if (name.isEmpty() || name.length() > NAME_CHARS_MAX) {
      throw ErrorCode.INVALID_REQUEST.because(
          field + " must have 1 to " + NAME_CHARS_MAX + " characters");
    }
    return name;
  }

  /** Checks that text is JSON of the same kind as {@code byDefault}, which stands in for none. */
  static String json(String field, String text, JsonNode byDefault) {
    if (text.isEmpty()) {
      return byDefault.toString();
    }
    JsonNode parsed =
        ErrorCode.INVALID_REQUEST.unlessValid(field, () -> ArgumentLimits.parse(text));
    if (parsed.getNodeType() != byDefault.getNodeType()) {
      throw ErrorCode.INVALID_REQUEST.because(
          field + " must be a JSON " + (byDefault.isArray() ? "array" : "object"));
    }
    return text;
  }
}
