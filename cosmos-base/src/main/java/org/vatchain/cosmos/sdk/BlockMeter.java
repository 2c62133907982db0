package org.vatchain.cosmos.sdk;

import com.google.common.math.LongMath;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Counts what a block's transactions use between them. One that fails gives nothing back. */
public final class BlockMeter {
  /** The gas that a block may use if its chain sets no {@code max_gas}. */
  private static final long GAS_DEFAULT = 2_000_000_000;

  /** A limit for each block on something other than gas, such as "bytes of bundles". */
  public record Quota(String unit, long max) {}

  private final OptionalLong maxGas;
  private final Map<String, Long> drawn = new TreeMap<>();
  private long gasUsed;

  public BlockMeter(OptionalLong maxGas) {
    this.maxGas = maxGas;
  }

  /** Refuses a transaction that asks for more than {@code max_gas}, whatever it would use. */
  public void checkGasWanted(long gas) {
    if (maxGas.isPresent() && gas > maxGas.getAsLong()) {
      throw ErrorCode.INVALID_GAS_LIMIT.because(
          "tx gas limit " + gas + " exceeds block max gas " + maxGas.getAsLong());
    }
  }

  /** Negative once a transaction has overrun the block. */
  public long gasLeft() {
    return maxGas.orElse(GAS_DEFAULT) - gasUsed;
  }

  public void useGas(long gas) {
    gasUsed = LongMath.saturatedAdd(gasUsed, gas);
  }

  /** Takes from a quota, or refuses and takes nothing. */
  public void draw(Quota quota, long amount) {
    long before = drawn.getOrDefault(quota.unit(), 0L);
    if (amount > quota.max() - before) {
      throw ErrorCode.TX_TOO_LARGE.because(
          "the block has no room for "
              + amount
              + " more of its "
              + quota.max()
              + " "
              + quota.unit());
    }
    drawn.put(quota.unit(), before + amount);
  }
}
