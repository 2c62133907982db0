package org.vatchain.cosmos.coins;

import java.util.Optional;
import java.util.regex.Pattern;

/** How a full mempool names the gas price that would get in, and how a client finds it. */
public final class PriceQuote {
  private static final Pattern QUOTE =
      Pattern.compile("a gas price of ([0-9.]+" + Coins.DENOM_SYNTAX + ") would get in");

  private PriceQuote() {}

  public static String text(GasPrices price) {
    return "a gas price of " + price + " would get in";
  }

  /** The price in a log, as {@link GasPrices#parse} reads it. */
  public static Optional<String> find(String log) {
    // The last, since a vat's label comes before it.
    return QUOTE.matcher(log).results().map(quote -> quote.group(1)).reduce((first, next) -> next);
  }
}
