package org.vatchain.cosmos.sdk;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.function.Supplier;
import org.vatchain.cdp.BadInput;

/**
 * A kind of error. Clients match on both the number and the words, so neither ever changes. The
 * constants are the Cosmos SDK's; a module registers those of its own codespace.
 */
public record ErrorCode(String codespace, int number, String words) {
  public static final ErrorCode UNDEFINED = new ErrorCode("undefined", 1, "internal");
  public static final ErrorCode TX_DECODE = sdk(2, "tx parse error");
  public static final ErrorCode UNAUTHORIZED = sdk(4, "unauthorized");
  public static final ErrorCode INSUFFICIENT_FUNDS = sdk(5, "insufficient funds");
  public static final ErrorCode UNKNOWN_REQUEST = sdk(6, "unknown request");
  public static final ErrorCode INVALID_ADDRESS = sdk(7, "invalid address");
  public static final ErrorCode INVALID_PUBKEY = sdk(8, "invalid pubkey");
  public static final ErrorCode UNKNOWN_ADDRESS = sdk(9, "unknown address");
  public static final ErrorCode INVALID_COINS = sdk(10, "invalid coins");
  public static final ErrorCode OUT_OF_GAS = sdk(11, "out of gas");
  public static final ErrorCode MEMO_TOO_LARGE = sdk(12, "memo too large");
  public static final ErrorCode INSUFFICIENT_FEE = sdk(13, "insufficient fee");
  public static final ErrorCode TOO_MANY_SIGNATURES =
      sdk(14, "maximum number of signatures exceeded");
  public static final ErrorCode NO_SIGNATURES = sdk(15, "no signatures supplied");
  public static final ErrorCode INVALID_REQUEST = sdk(18, "invalid request");
  public static final ErrorCode TX_IN_MEMPOOL = sdk(19, "tx already in mempool");
  public static final ErrorCode MEMPOOL_FULL = sdk(20, "mempool is full");
  public static final ErrorCode TX_TOO_LARGE = sdk(21, "tx too large");
  public static final ErrorCode KEY_NOT_FOUND = sdk(22, "key not found");
  public static final ErrorCode INVALID_HEIGHT = sdk(26, "invalid height");
  public static final ErrorCode INVALID_TYPE = sdk(29, "invalid type");
  public static final ErrorCode TIMEOUT_HEIGHT = sdk(30, "tx timeout height");
  public static final ErrorCode WRONG_SEQUENCE = sdk(32, "incorrect account sequence");
  public static final ErrorCode NOT_SUPPORTED = sdk(37, "feature not supported");
  public static final ErrorCode NOT_FOUND = sdk(38, "not found");
  public static final ErrorCode INVALID_GAS_LIMIT = sdk(41, "invalid gas limit");
  public static final ErrorCode TIMEOUT = sdk(42, "tx timeout");

  private static ErrorCode sdk(int number, String words) {
    return new ErrorCode("sdk", number, words);
  }

  /** A refusal whose log reads {@code detail: words}. */
  public SdkError because(String detail) {
    return new SdkError(this, detail.isEmpty() ? words : detail + ": " + words);
  }

  /** Refuses with this code, and no detail, if the condition holds. */
  public void refuseIf(boolean wrong) {
    refuseIf(wrong, "");
  }

  public void refuseIf(boolean wrong, String detail) {
    if (wrong) {
      throw because(detail);
    }
  }

  /** Runs {@code reader}, and refuses with this code if it meets bad input. */
  @CanIgnoreReturnValue
  public <T> T unlessValid(String what, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (BadInput e) {
      throw because(what + ": " + e.getMessage());
    }
  }
}
