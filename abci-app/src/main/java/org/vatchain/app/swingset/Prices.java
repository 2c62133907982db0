package org.vatchain.app.swingset;

import static java.util.stream.Collectors.joining;

import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.kernel.api.BillingAccount;

/**
 * The price of computrons, in gas and in coins. It is that of an action, so that there is only one.
 *
 * @param actionComputrons what {@code actionGas} and {@code actionFee} together buy
 */
record Prices(long actionGas, Coins actionFee, long actionComputrons) {
  static Prices of(SwingsetParams params) {
    return new Prices(
        params.actionGas(), Coins.parse(params.actionFee()), params.rates().actionComputrons());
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
