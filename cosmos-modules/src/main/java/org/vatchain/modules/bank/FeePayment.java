package org.vatchain.modules.bank;

import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.proto.tx.Fee;

/** Takes a transaction's fee. For the mempool, it must also meet this node's gas price. */
record FeePayment(Bank bank, Accounts accounts) implements AnteStep {
  @Override
  public void check(Transaction.Decoded tx, TxEnvironment environment, Context context) {
    Fee fee = tx.authInfo().getFee();
    if (environment.mode().isForMempool()) {
      requirePrice(tx, environment.minimumGasPrices().feesFor(fee.getGasLimit()));
    }
    if (!fee.getGranter().isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("fee grants are not enabled");
    } else if (accounts.find(context.state(), tx.payer()).isEmpty()) {
      throw ErrorCode.UNKNOWN_ADDRESS.because(
          "fee payer address: " + tx.payer() + " does not exist");
    }
    if (!fee.getAmountList().stream().allMatch(coin -> coin.getAmount().equals("0"))) {
      Coins coins =
          ErrorCode.INSUFFICIENT_FEE.unlessValid(
              "invalid fee amount", () -> Coins.fromProto(fee.getAmountList()));
      bank.move(context, tx.payer(), Bank.FEE_COLLECTOR, coins);
    }
    context.events().emit("tx", "fee", tx.feeText(), "fee_payer", tx.payer());
  }

  private static void requirePrice(Transaction.Decoded tx, Coins required) {
    if (!required.isEmpty()
        && required.amounts().entrySet().stream()
            .noneMatch(one -> tx.offers(one.getKey(), one.getValue()))) {
      throw ErrorCode.INSUFFICIENT_FEE.because(
          "insufficient fees; got: " + tx.feeText() + " required: " + required);
    }
  }
}
