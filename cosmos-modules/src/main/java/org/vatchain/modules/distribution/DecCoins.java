package org.vatchain.modules.distribution;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.proto.base.DecCoin;

/** Positive amounts of distinct denominations, in order, with fractions of a coin. */
public record DecCoins(List<Amount> amounts) {
  static final DecCoins NONE = new DecCoins(List.of());

  /** Of one denomination. */
  public record Amount(String denom, Dec value) {}

  static DecCoins of(Coins coins) {
    return of(Maps.transformValues(coins.amounts(), Dec::of));
  }

  static DecCoins fromProto(List<DecCoin> coins) {
    SortedMap<String, Dec> sums = new TreeMap<>();
    for (DecCoin coin : coins) {
      Dec value = Dec.fromWire(coin.getAmount());
      if (value.signum() < 0) {
        throw new BadInput(value + coin.getDenom() + " is negative");
      }
      sums.merge(Coins.checkDenom(coin.getDenom()), value, Dec::plus);
    }
    return of(sums);
  }

  List<DecCoin> toProto() {
    return amounts.stream()
        .map(
            each ->
                DecCoin.newBuilder().setDenom(each.denom).setAmount(each.value.toWire()).build())
        .toList();
  }

  boolean isEmpty() {
    return amounts.isEmpty();
  }

  DecCoins plus(DecCoins other) {
    return combined(other, Dec::plus);
  }

  /** Stops at 0. */
  DecCoins minus(DecCoins other) {
    return combined(other, Dec::minus);
  }

  DecCoins atMost(DecCoins other) {
    return combined(other, Dec::min);
  }

  DecCoins map(UnaryOperator<Dec> change) {
    return of(Maps.transformValues(byDenom(), change::apply));
  }

  /** The whole coins. */
  Coins truncated() {
    return amounts.stream()
        .map(each -> Coins.of(each.denom, each.value.truncated()))
        .reduce(Coins.NONE, Coins::plus);
  }

  @Override
  public String toString() {
    return amounts.stream().map(each -> each.value + each.denom).collect(joining(","));
  }

  private static DecCoins of(SortedMap<String, Dec> byDenom) {
    List<Amount> positive = new ArrayList<>();
    byDenom.forEach(
        (denom, value) -> {
          if (value.signum() > 0) {
            positive.add(new Amount(denom, value));
          }
        });
    return new DecCoins(positive);
  }

  private SortedMap<String, Dec> byDenom() {
    SortedMap<String, Dec> values = new TreeMap<>();
    amounts.forEach(each -> values.put(each.denom, each.value));
    return values;
  }

  private DecCoins combined(DecCoins other, BinaryOperator<Dec> operation) {
    SortedMap<String, Dec> own = byDenom();
    SortedMap<String, Dec> others = other.byDenom();
    others.keySet().forEach(denom -> own.putIfAbsent(denom, Dec.ZERO));
    own.replaceAll((denom, value) -> operation.apply(value, others.getOrDefault(denom, Dec.ZERO)));
    return of(own);
  }
}
