package org.vatchain.cosmos.coins;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;

/**
 * A number with 18 decimal places, rounded exactly as the Cosmos SDK's {@code LegacyDec} is.
 *
 * @param atoms the number times 10^18
 */
public record Dec(BigInteger atoms) implements Comparable<Dec> {
  private static final int PLACES = 18;
  private static final BigInteger UNIT = BigInteger.TEN.pow(PLACES);
  private static final BigInteger HALF = UNIT.shiftRight(1);
  private static final BigInteger BOUND = UNIT.shiftLeft(Coins.AMOUNT_BITS_MAX);
  private static final Pattern TEXT = Pattern.compile("-?[0-9]{1,78}(\\.[0-9]{1,18})?");
  private static final Pattern WIRE = Pattern.compile("-?[0-9]{1,96}");

  public static final Dec ZERO = new Dec(BigInteger.ZERO);
  public static final Dec ONE = new Dec(UNIT);

  public static Dec of(BigInteger whole) {
    return new Dec(whole.multiply(UNIT));
  }

  public static Dec of(long whole) {
    return of(BigInteger.valueOf(whole));
  }

  /** Reads it as people, JSON and amino write it: {@code 0.05}. */
  public static Dec parse(String text) {
    if (!TEXT.matcher(text).matches()) {
      throw new BadInput(Text.quote(text) + " is not a decimal with at most 18 places");
    }
    return inRange(new BigDecimal(text).setScale(PLACES).unscaledValue());
  }

  /** Reads it as protobuf holds it, with no point. An empty field is 0. */
  public static Dec fromWire(String digits) {
    if (digits.isEmpty()) {
      return ZERO;
    } else if (!WIRE.matcher(digits).matches()) {
      throw new BadInput(Text.quote(digits) + " is not a decimal times 10^18");
    }
    return inRange(new BigInteger(digits));
  }

  public String toWire() {
    return atoms.toString();
  }

  public Dec plus(Dec other) {
    return new Dec(atoms.add(other.atoms));
  }

  public Dec minus(Dec other) {
    return new Dec(atoms.subtract(other.atoms));
  }

  /** Rounds half to even. */
  public Dec times(Dec other) {
    return new Dec(roundedUnits(atoms.multiply(other.atoms)));
  }

  public Dec times(BigInteger whole) {
    return new Dec(atoms.multiply(whole));
  }

  public Dec timesTruncated(Dec other) {
    return new Dec(atoms.multiply(other.atoms).divide(UNIT));
  }

  /** Cuts the quotient at 36 places, and then rounds half to even. */
  public Dec dividedBy(Dec other) {
    return new Dec(roundedUnits(atoms.multiply(UNIT).multiply(UNIT).divide(other.atoms)));
  }

  /** Truncates. */
  public Dec dividedBy(BigInteger whole) {
    return new Dec(atoms.divide(whole));
  }

  public Dec dividedTruncated(Dec other) {
    return new Dec(atoms.multiply(UNIT).divide(other.atoms));
  }

  /** For numbers that are not negative. */
  public Dec dividedRoundingUp(Dec other) {
    BigInteger[] parts = atoms.multiply(UNIT).divideAndRemainder(other.atoms);
    return new Dec(parts[1].signum() == 0 ? parts[0] : parts[0].add(BigInteger.ONE));
  }

  public BigInteger truncated() {
    return atoms.divide(UNIT);
  }

  /** Rounds half to even. */
  public BigInteger rounded() {
    return roundedUnits(atoms);
  }

  public int signum() {
    return atoms.signum();
  }

  public boolean isAbove(Dec other) {
    return compareTo(other) > 0;
  }

  public boolean isBelow(Dec other) {
    return compareTo(other) < 0;
  }

  /** Whether it is from 0 to 1. */
  public boolean isFraction() {
    return signum() >= 0 && !isAbove(ONE);
  }

  public Dec min(Dec other) {
    return isAbove(other) ? other : this;
  }

  public Dec max(Dec other) {
    return isBelow(other) ? other : this;
  }

  @Override
  public int compareTo(Dec other) {
    return atoms.compareTo(other.atoms);
  }

  /** With all 18 places. */
  @Override
  public String toString() {
    return new BigDecimal(atoms, PLACES).toPlainString();
  }

  private static BigInteger roundedUnits(BigInteger atoms) {
    BigInteger[] parts = atoms.divideAndRemainder(UNIT);
    int overHalf = parts[1].abs().compareTo(HALF);
    return overHalf > 0 || (overHalf == 0 && parts[0].testBit(0))
        ? parts[0].add(BigInteger.valueOf(atoms.signum()))
        : parts[0];
  }

  private static Dec inRange(BigInteger atoms) {
    if (atoms.abs().compareTo(BOUND) >= 0) {
      throw new BadInput("a decimal's whole part has at most 256 bits");
    }
    return new Dec(atoms);
  }
}
