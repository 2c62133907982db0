package org.vatchain.cosmos.coins;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;

/** What a unit of gas costs, in any one of several denominations. Written {@code 0.01ubld}. */
public record GasPrices(ImmutableSortedMap<String, BigDecimal> prices) {
  public static final GasPrices FREE = new GasPrices(ImmutableSortedMap.of());

  private static final Pattern PRICE =
      Pattern.compile("([0-9]{1,18}(?:\\.[0-9]{1,18})?)\\s*(" + Coins.DENOM_SYNTAX + ")");

  public static GasPrices parse(String text) {
    SortedMap<String, BigDecimal> prices = new TreeMap<>();
    for (String item : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
      Matcher price = PRICE.matcher(item);
      if (!price.matches()) {
        throw new BadInput(Text.quote(item) + " is not a gas price, such as 0.01ubld");
      } else if (prices.put(price.group(2), new BigDecimal(price.group(1))) != null) {
        throw new BadInput(price.group(2) + " has two gas prices");
      }
    }
    return new GasPrices(ImmutableSortedMap.copyOfSorted(prices));
  }

  /** What this much gas costs in each denomination, rounded up. Any one of them pays for it. */
  public Coins feesFor(long gas) {
    Coins fees = Coins.NONE;
    for (Map.Entry<String, BigDecimal> price : prices.entrySet()) {
      BigDecimal exact = price.getValue().multiply(BigDecimal.valueOf(gas));
      fees = fees.plus(Coins.of(price.getKey(), exact.setScale(0, RoundingMode.UP).toBigInteger()));
    }
    return fees;
  }

  @Override
  public String toString() {
    return prices.entrySet().stream()
        .map(one -> one.getValue().toPlainString() + one.getKey())
        .collect(joining(","));
  }
}
