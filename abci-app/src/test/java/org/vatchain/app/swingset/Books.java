package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.kernel.api.BillingAccount;
import org.vatchain.modules.bank.Bank;

/** Checks vats' accounts against the bank. */
public final class Books {
  private Books() {}

  /** What vats have left and have spent is no more than the collected fees buy. */
  public static void assertThatAllCreditWasPaidFor(StateView state) {
    long credited = 0;
    for (Bytes name : Billing.ACCOUNTS.ids(state, 1000)) {
      BillingAccount account = Billing.ACCOUNTS.get(state, name);
      assertThat(account.vatBytes()).isNotNegative();
      credited += account.credit() + account.paidForWork() + account.paidForRent();
    }
    BigInteger fees =
        Bank.balancesOf(Bank.FEE_COLLECTOR).find(state, Bytes.of("ubld")).orElse(BigInteger.ZERO);
    assertThat(credited)
        .isLessThanOrEqualTo(
            Prices.of(SwingsetParams.CURRENT.get(state)).boughtBy(Coins.of("ubld", fees)));
  }
}
