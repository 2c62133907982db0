package org.vatchain.cosmos.sdk;

import org.vatchain.cdp.text.Text;

/** A transaction or query is refused. Its code is hashed, and its log, the message, is not. */
public final class SdkError extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int LOG_CHARS_MAX = 1000;

  private final transient ErrorCode code;

  public SdkError(ErrorCode code, String log) {
    super(Text.shorten(log, LOG_CHARS_MAX), null, false, false);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }

  public String log() {
    return String.valueOf(getMessage());
  }
}
