package org.vatchain.modules.gov;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;

/** The errors of the codespace {@code gov}. */
public final class GovErrors {
  static final ErrorCode INACTIVE = error(3, "inactive proposal");
  public static final ErrorCode INVALID_CONTENT = error(5, "invalid proposal content");
  static final ErrorCode INVALID_VOTE = error(7, "invalid vote option");
  static final ErrorCode NO_HANDLER = error(9, "no handler exists for proposal type");
  static final ErrorCode NO_MESSAGES = error(11, "no messages proposed");
  static final ErrorCode INVALID_SIGNER =
      error(13, "expected gov account as only signer for proposal message");
  static final ErrorCode METADATA_TOO_LONG = error(15, "metadata too long");
  static final ErrorCode DEPOSIT_TOO_SMALL = error(16, "minimum deposit is too small");
  static final ErrorCode INVALID_PROPOSER = error(18, "invalid proposer");
  static final ErrorCode VOTING_ENDED = error(20, "voting period already ended");
  static final ErrorCode INVALID_PROPOSAL = error(21, "invalid proposal");
  static final ErrorCode SUMMARY_TOO_LONG = error(22, "summary too long");
  static final ErrorCode INVALID_DENOM = error(23, "invalid deposit denom");

  private GovErrors() {}

  static void addTo(Registry registry) {
    registry.errors(
        INACTIVE,
        INVALID_CONTENT,
        INVALID_VOTE,
        NO_HANDLER,
        NO_MESSAGES,
        INVALID_SIGNER,
        METADATA_TOO_LONG,
        DEPOSIT_TOO_SMALL,
        INVALID_PROPOSER,
        VOTING_ENDED,
        INVALID_PROPOSAL,
        SUMMARY_TOO_LONG,
        INVALID_DENOM);
  }

  /** Refuses a text of over so many bytes. */
  static void requireShort(ErrorCode code, String what, String text, int bytesMax) {
    int bytes = text.getBytes(UTF_8).length;
    if (bytes > bytesMax) {
      throw code.because("the " + what + " has " + bytes + " bytes, of at most " + bytesMax);
    }
  }

  private static ErrorCode error(int number, String words) {
    return new ErrorCode(GovModule.NAME, number, words);
  }
}
