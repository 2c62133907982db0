package org.vatchain.app.ibc;

import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.ibc.IbcError;
import org.vatchain.modules.transfer.TransferErrors;
import org.vatchain.modules.transfer.Transfers;

/**
 * Why a vat's transfer is rejected. The vat gets an error whose message is the code, a colon and
 * the text. Both enter its heap, and so can change only with the app version.
 */
enum TransferRejection {
  INVALID_ADDRESS("the recipient is a channel, a slash and an address, as in channel-0/cosmos1abc"),
  INVALID_COINS("the coin must be one { denom, amount } that can travel, whole and positive"),
  INVALID_OPTIONS(
      "the options are a memo of up to 32768 bytes, and timeoutSeconds of 1 to 2592000"),
  INSUFFICIENT_FUNDS("the vat has insufficient funds"),
  CHANNEL_UNAVAILABLE("the channel is not open, its client is not active, or transfers are off"),
  TOO_MANY_TRANSFERS("the vat has 1000 transfers under way on this channel"),
  TRANSFER_REFUSED("the other chain refused the transfer, and the coins are back"),
  TRANSFER_TIMED_OUT("the transfer did not arrive in time, and the coins are back");

  private final String text;

  TransferRejection(String text) {
    this.text = text;
  }

  /** What a vat is told of a refusal to send. */
  static TransferRejection of(ErrorCode code) {
    if (code.equals(ErrorCode.INSUFFICIENT_FUNDS)) {
      return INSUFFICIENT_FUNDS;
    } else if (code.equals(ErrorCode.INVALID_ADDRESS) || code.equals(IbcError.INVALID_ID.code())) {
      return INVALID_ADDRESS;
    } else if (code.equals(ErrorCode.INVALID_REQUEST) || code.equals(TransferErrors.INVALID_MEMO)) {
      return INVALID_OPTIONS;
    } else if (code.equals(IbcError.TIMEOUT_ELAPSED.code())) {
      return TRANSFER_TIMED_OUT;
    } else if (code.equals(ErrorCode.MEMPOOL_FULL)) {
      return TOO_MANY_TRANSFERS;
    }
    boolean ofTheCoin =
        code.equals(ErrorCode.INVALID_COINS)
            || (code.codespace().equals(Transfers.NAME)
                && !code.equals(TransferErrors.SEND_DISABLED));
    return ofTheCoin ? INVALID_COINS : CHANNEL_UNAVAILABLE;
  }

  Action.Answer answer(long request) {
    return new Action.Answer(request, false, name() + ": " + text);
  }
}
