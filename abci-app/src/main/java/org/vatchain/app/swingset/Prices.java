package org.vatchain.app.swingset;

import static java.util.stream.Collectors.joining;

import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.Function;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.kernel.api.BillingAccount;
import org.vatchain.modules.bank.Bank;

/**
 * The price of computrons, in gas and in coins. It is that of an action, so that there is only one.
 *
 * @param actionComputrons what {@code actionGas} and {@code actionFee} together buy
 */
public record Prices(long actionGas, Coins actionFee, long actionComputrons) {
  /** On a chain with Agoric's stack, where anyone may install a bundle, and it stays for good. */
  public static final long BUNDLE_BYTES_PER_ACTION = 100;

  public static Prices of(StateView state) {
    return of(SwingsetParams.CURRENT.get(state));
  }

  static Prices of(SwingsetParams params) {
    return new Prices(
        params.actionGas(), Coins.parse(params.actionFee()), params.rates().actionComputrons());
  }

  /** The fee of so many actions. */
  public Coins of(long actions) {
    return beyond(actions, denom -> BigInteger.ZERO);
  }

  /**
   * Takes what a transaction's fee lacks of that from its payer's balance. Agoric charges so, and
   * its clients therefore offer a fixed fee, or none.
   */
  public void collect(long actions, Transaction.Decoded tx, Context context, Bank bank) {
    bank.move(context, tx.payer(), Bank.FEE_COLLECTOR, beyond(actions, tx::feeIn));
  }

  private Coins beyond(long actions, Function<String, BigInteger> paid) {
    Coins lacking = Coins.NONE;
    for (String denom : actionFee.amounts().keySet()) {
      BigInteger due = actionFee.amountOf(denom).multiply(BigInteger.valueOf(actions));
      lacking = lacking.plus(Coins.of(denom, due.subtract(paid.apply(denom)).max(BigInteger.ZERO)));
    }
    return lacking;
  }

  boolean isFree() {
    return actionFee.isEmpty();
  }

  long boughtByGas(long gas) {
    return actionGas == 0 ? BillingAccount.CREDIT_MAX : gas * actionComputrons / actionGas;
  }

  long gasFor(long computrons) {
    return LongMath.saturatedMultiply(computrons, actionGas) / actionComputrons;
  }

  /** A fee in several denominations needs them all, so the scarcest decides. */
  long boughtBy(Coins coins) {
    return actionFee.amounts().entrySet().stream()
        .map(
            price ->
                coins
                    .amountOf(price.getKey())
                    .multiply(BigInteger.valueOf(actionComputrons))
                    .divide(price.getValue()))
        .reduce(BigInteger.valueOf(BillingAccount.CREDIT_MAX), BigInteger::min)
        .longValueExact();
  }

  /** Rounded up, and written as coins are. */
  String worth(long computrons) {
    BigDecimal actions = BigDecimal.valueOf(actionComputrons);
    return actionFee.amounts().entrySet().stream()
        .map(
            price ->
                new BigDecimal(price.getValue().multiply(BigInteger.valueOf(computrons)))
                        .divide(actions, 0, RoundingMode.UP)
                    + price.getKey())
        .collect(joining(","));
  }
}
