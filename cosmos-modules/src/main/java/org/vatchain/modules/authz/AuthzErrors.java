package org.vatchain.modules.authz;

import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;

/** The errors of the codespace {@code authz}. */
final class AuthzErrors {
  static final ErrorCode NOT_FOUND = error(2, "authorization not found");
  static final ErrorCode INVALID_EXPIRATION =
      error(3, "expiration time of authorization should be more than current time");
  static final ErrorCode UNKNOWN_TYPE = error(4, "unknown authorization type");
  static final ErrorCode EXPIRED = error(6, "authorization expired");
  static final ErrorCode SELF_GRANT = error(7, "grantee and granter should be different");
  static final ErrorCode NEGATIVE_TOKENS = error(12, "max tokens should be positive");

  private AuthzErrors() {}

  static void addTo(Registry registry) {
    registry.errors(
        NOT_FOUND, INVALID_EXPIRATION, UNKNOWN_TYPE, EXPIRED, SELF_GRANT, NEGATIVE_TOKENS);
  }

  private static ErrorCode error(int number, String words) {
    return new ErrorCode(AuthzModule.NAME, number, words);
  }
}
