package org.vatchain.modules.bank;

import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.proto.tx.Fee;

/** Takes a transaction's fee. For the mempool, it must also meet this node's gas price. */
record FeePayment(Bank bank, Accounts accounts, FeeSponsors sponsors) implements AnteStep {
  /** Gas does not pay for the writes that each takes, here and as the fees are shared out. */
  private static final int DENOMS_MAX = 8;

  @Override
  public void check(Transaction.Decoded tx, TxEnvironment environment, Context context) {
    Fee fee = tx.authInfo().getFee();
    if (fee.getAmountCount() > DENOMS_MAX) {
      throw ErrorCode.INVALID_COINS.because("a fee has at most " + DENOMS_MAX + " denominations");
    } else if (environment.mode().isForMempool()) {
      requirePrice(tx, environment.minimumGasPrices().feesFor(fee.getGasLimit()));
    }
    Address payer =
        fee.getGranter().isEmpty()
            ? tx.payer()
            : ErrorCode.INVALID_ADDRESS.unlessValid(
                "invalid fee granter address", () -> Address.parse(fee.getGranter()));
    if (!payer.equals(tx.payer())) {
      sponsors.spend(context, payer, tx, coinsOf(fee));
    }
    if (accounts.find(context.state(), payer).isEmpty()) {
      throw ErrorCode.UNKNOWN_ADDRESS.because("fee payer address: " + payer + " does not exist");
    }
    bank.move(context, payer, Bank.FEE_COLLECTOR, coinsOf(fee));
    context.events().emit("tx", "fee", tx.feeText(), "fee_payer", payer);
  }

  private static Coins coinsOf(Fee fee) {
    return fee.getAmountList().stream().allMatch(coin -> coin.getAmount().equals("0"))
        ? Coins.NONE
        : ErrorCode.INSUFFICIENT_FEE.unlessValid(
            "invalid fee amount", () -> Coins.fromProto(fee.getAmountList()));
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
