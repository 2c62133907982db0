package org.vatchain.app.chain;

import com.google.common.collect.ImmutableSortedMap;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.tx.Transaction;

/**
 * A gas price, as the mempool compares it. It keeps two significant digits, so that the rounding of
 * a fee puts nobody ahead, and a line has few prices to add up.
 */
record Bid(BigDecimal price) implements Comparable<Bid> {
  static final Bid NOTHING = new Bid(BigDecimal.ZERO);

  private static final int DIGITS = 2;

  /** As many as {@link GasPrices} reads. */
  private static final int DECIMALS = 18;

  private static final BigDecimal LEAST = BigDecimal.ONE.movePointLeft(DECIMALS);
  private static final BigDecimal RAISE = new BigDecimal("1.1");

  Bid {
    price = price.round(new MathContext(DIGITS, RoundingMode.DOWN)).stripTrailingZeros();
  }

  static Bid of(Transaction.Decoded tx, String denom) {
    if (tx.gasWanted() == 0) {
      return NOTHING;
    }
    BigDecimal fee = new BigDecimal(tx.feeIn(denom));
    return new Bid(fee.divide(BigDecimal.valueOf(tx.gasWanted()), DECIMALS, RoundingMode.DOWN));
  }

  /** The least bid that takes room from this one. */
  Bid raised() {
    BigDecimal raised = price.multiply(RAISE).round(new MathContext(DIGITS, RoundingMode.UP));
    return new Bid(raised.setScale(DECIMALS, RoundingMode.UP).max(LEAST));
  }

  boolean isBelow(Bid other) {
    return compareTo(other) < 0;
  }

  GasPrices in(String denom) {
    return new GasPrices(ImmutableSortedMap.of(denom, price));
  }

  @Override
  public int compareTo(Bid other) {
    return price.compareTo(other.price);
  }
}
