package org.vatchain.modules.staking;

import java.math.BigInteger;
import org.vatchain.cosmos.coins.Dec;

/** A validator's tokens, and the shares in which its delegators hold them. A slash burns tokens. */
public record SharePool(BigInteger tokens, Dec shares) {
  /** Of each unit of voting power. */
  public static final BigInteger TOKENS_PER_POWER = BigInteger.valueOf(1_000_000);

  /** So that the largest set stays within the total power that CometBFT allows. */
  public static final BigInteger TOKENS_MAX = BigInteger.TEN.pow(21);

  static final SharePool EMPTY = new SharePool(BigInteger.ZERO, Dec.ZERO);

  public static BigInteger tokensOf(long power) {
    return TOKENS_PER_POWER.multiply(BigInteger.valueOf(power));
  }

  public long power() {
    return tokens.divide(TOKENS_PER_POWER).longValueExact();
  }

  /** The tokens that some of its shares stand for. */
  public Dec worth(Dec some) {
    return shares.signum() == 0 ? Dec.ZERO : some.times(tokens).dividedBy(shares);
  }

  public Dec worthTruncated(Dec some) {
    return some.times(tokens).dividedTruncated(shares);
  }

  /** Whether it has lost all its tokens, so that no price can be put on a share. */
  boolean isWipedOut() {
    return tokens.signum() == 0 && shares.signum() > 0;
  }

  Dec sharesFor(BigInteger amount) {
    return shares.signum() == 0 ? Dec.of(amount) : shares.times(amount).dividedBy(tokens);
  }

  /** The last shares take all that is left. */
  BigInteger payoutFor(Dec some) {
    return some.equals(shares) ? tokens : worth(some).truncated();
  }

  SharePool plus(BigInteger moreTokens, Dec moreShares) {
    return new SharePool(tokens.add(moreTokens), shares.plus(moreShares));
  }

  SharePool minus(BigInteger fewerTokens, Dec fewerShares) {
    return new SharePool(tokens.subtract(fewerTokens), shares.minus(fewerShares));
  }
}
