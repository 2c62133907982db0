package org.vatchain.app.sdk;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.function.Supplier;
import org.vatchain.cdp.BadInput;

/** The Cosmos SDK's errors. Clients match on both the number and the words. */
public enum ErrorCode {
  UNDEFINED(1, "internal"),
  TX_DECODE(2, "tx parse error"),
  UNAUTHORIZED(4, "unauthorized"),
  INSUFFICIENT_FUNDS(5, "insufficient funds"),
  UNKNOWN_REQUEST(6, "unknown request"),
  INVALID_ADDRESS(7, "invalid address"),
  INVALID_PUBKEY(8, "invalid pubkey"),
  UNKNOWN_ADDRESS(9, "unknown address"),
  INVALID_COINS(10, "invalid coins"),
  OUT_OF_GAS(11, "out of gas"),
  MEMO_TOO_LARGE(12, "memo too large"),
  INSUFFICIENT_FEE(13, "insufficient fee"),
  TOO_MANY_SIGNATURES(14, "maximum number of signatures exceeded"),
  NO_SIGNATURES(15, "no signatures supplied"),
  INVALID_REQUEST(18, "invalid request"),
  TX_IN_MEMPOOL(19, "tx already in mempool"),
  MEMPOOL_FULL(20, "mempool is full"),
  TX_TOO_LARGE(21, "tx too large"),
  KEY_NOT_FOUND(22, "key not found"),
  INVALID_HEIGHT(26, "invalid height"),
  TIMEOUT_HEIGHT(30, "tx timeout height"),
  WRONG_SEQUENCE(32, "incorrect account sequence"),
  NOT_SUPPORTED(37, "feature not supported"),
  NOT_FOUND(38, "not found"),
  TIMEOUT(42, "tx timeout");

  private final int number;
  private final String words;

  ErrorCode(int number, String words) {
    this.number = number;
    this.words = words;
  }

  public int number() {
    return number;
  }

  public String codespace() {
    return this == UNDEFINED ? "undefined" : "sdk";
  }

  /** A refusal whose log reads {@code detail: words}. */
  public Refusal because(String detail) {
    return new Refusal(this, detail.isEmpty() ? words : detail + ": " + words);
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
