package org.vatchain.modules.transfer;

import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;

/** The errors of transfers, with ibc-go's numbers and words. */
public final class TransferErrors {
  static final ErrorCode INVALID_DENOM = of(3, "invalid denomination for cross-chain transfer");

  static final ErrorCode INVALID_AMOUNT = of(5, "invalid token amount");
  static final ErrorCode DENOM_NOT_FOUND = of(6, "denomination not found");
  public static final ErrorCode SEND_DISABLED =
      of(7, "fungible token transfers from this chain are disabled");
  static final ErrorCode RECEIVE_DISABLED =
      of(8, "fungible token transfers to this chain are disabled");
  public static final ErrorCode INVALID_MEMO = of(11, "invalid memo");

  private TransferErrors() {}

  static void addTo(Registry registry) {
    registry.errors(
        INVALID_DENOM,
        INVALID_AMOUNT,
        DENOM_NOT_FOUND,
        SEND_DISABLED,
        RECEIVE_DISABLED,
        INVALID_MEMO);
  }

  private static ErrorCode of(int number, String words) {
    return new ErrorCode(Transfers.NAME, number, words);
  }
}
