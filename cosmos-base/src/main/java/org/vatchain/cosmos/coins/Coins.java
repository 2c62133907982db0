package org.vatchain.cosmos.coins;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigInteger;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.base.Coin;

/** Positive amounts of distinct denominations, in order. Written {@code 5ubld,7uist}. */
public record Coins(ImmutableSortedMap<String, BigInteger> amounts) {
  public static final Coins NONE = new Coins(ImmutableSortedMap.of());
  public static final int AMOUNT_BITS_MAX = 256;

  static final String DENOM_SYNTAX = "[a-zA-Z][a-zA-Z0-9/:._-]{2,127}";

  private static final Pattern DENOM = Pattern.compile(DENOM_SYNTAX);
  private static final Pattern AMOUNT = Pattern.compile("[0-9]{1,78}");
  private static final Pattern COIN = Pattern.compile("([0-9]+)\\s*(" + DENOM_SYNTAX + ")");

  public Coins {
    amounts.forEach(
        (denom, amount) -> {
          checkDenom(denom);
          if (amount.signum() <= 0 || amount.bitLength() > AMOUNT_BITS_MAX) {
            throw new BadInput(amount + denom + " is not a positive amount of at most 256 bits");
          }
        });
  }

  /** One coin, or none if the amount is 0. */
  public static Coins of(String denom, BigInteger amount) {
    return amount.signum() == 0 ? NONE : new Coins(ImmutableSortedMap.of(denom, amount));
  }

  /** Reads coins as people write them: in any order, with spaces, and perhaps none. */
  public static Coins parse(String text) {
    Coins sum = NONE;
    for (String item : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
      Matcher coin = COIN.matcher(item);
      if (!coin.matches()) {
        throw new BadInput(
            Text.quote(item) + " is not a whole amount and a denomination, such as 100ubld");
      }
      sum = sum.plus(of(coin.group(2), parseAmount(coin.group(1))));
    }
    return sum;
  }

  /** Reads a message's coins, which must already be positive, distinct and in order. */
  public static Coins fromProto(List<Coin> coins) {
    ImmutableSortedMap.Builder<String, BigInteger> amounts = ImmutableSortedMap.naturalOrder();
    String previous = "";
    for (Coin coin : coins) {
      if (checkDenom(coin.getDenom()).compareTo(previous) <= 0) {
        throw new BadInput("denomination " + coin.getDenom() + " is repeated or out of order");
      }
      previous = coin.getDenom();
      amounts.put(previous, parseAmount(coin.getAmount()));
    }
    return new Coins(amounts.buildOrThrow());
  }

  public static BigInteger parseAmount(String digits) {
    if (!AMOUNT.matcher(digits).matches()) {
      throw new BadInput(Text.quote(digits) + " is not an amount of 1 to 78 digits");
    }
    return new BigInteger(digits);
  }

  @CanIgnoreReturnValue
  public static String checkDenom(String denom) {
    if (!DENOM.matcher(denom).matches()) {
      throw new BadInput("invalid denom: " + Text.quote(denom));
    }
    return denom;
  }

  public static Coin coin(String denom, BigInteger amount) {
    return Coin.newBuilder().setDenom(denom).setAmount(amount.toString()).build();
  }

  /** Coins as a message gives them, valid or not. */
  public static String written(List<Coin> coins) {
    return coins.stream().map(coin -> coin.getAmount() + coin.getDenom()).collect(joining(","));
  }

  public List<Coin> toProto() {
    return amounts.entrySet().stream().map(one -> coin(one.getKey(), one.getValue())).toList();
  }

  public boolean isEmpty() {
    return amounts.isEmpty();
  }

  public BigInteger amountOf(String denom) {
    return amounts.getOrDefault(denom, BigInteger.ZERO);
  }

  public Coins plus(Coins other) {
    SortedMap<String, BigInteger> sum = new TreeMap<>(amounts);
    other.amounts.forEach((denom, amount) -> sum.merge(denom, amount, BigInteger::add));
    return new Coins(ImmutableSortedMap.copyOfSorted(sum));
  }

  /** Whether it has at least as much of each denomination. */
  public boolean covers(Coins other) {
    return other.amounts.entrySet().stream()
        .allMatch(coin -> amountOf(coin.getKey()).compareTo(coin.getValue()) >= 0);
  }

  /** It must {@linkplain #covers cover} the other. */
  public Coins minus(Coins other) {
    checkArgument(covers(other), "%s is less than %s", this, other);
    SortedMap<String, BigInteger> rest = new TreeMap<>(amounts);
    other.amounts.forEach((denom, amount) -> rest.merge(denom, amount, BigInteger::subtract));
    rest.values().removeIf(amount -> amount.signum() == 0);
    return new Coins(ImmutableSortedMap.copyOfSorted(rest));
  }

  @Override
  public String toString() {
    return amounts.entrySet().stream()
        .map(one -> one.getValue() + one.getKey())
        .collect(joining(","));
  }
}
