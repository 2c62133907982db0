package org.vatchain.cosmos.sdk;

import com.google.common.math.LongMath;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.KeyRange;
import org.vatchain.cosmos.store.State;

/** Counts a transaction's gas. The count is hashed, so it depends on no cache. */
public final class GasMeter {
  private static final long READ_GAS = 1000;
  private static final long READ_GAS_PER_BYTE = 3;
  private static final long WRITE_GAS = 2000;
  private static final long WRITE_GAS_PER_BYTE = 30;

  private final long limit;
  private long used;

  public GasMeter(long limit) {
    this.limit = limit;
  }

  public long used() {
    return used;
  }

  public long left() {
    return limit - usedToLimit();
  }

  /** What a block counts: the charge that ran over the limit paid for nothing. */
  public long usedToLimit() {
    return Math.min(used, limit);
  }

  public void charge(long gas, String location) {
    used = LongMath.saturatedAdd(used, gas);
    if (used > limit) {
      throw outOfGas(location, limit, used);
    }
  }

  public static SdkError outOfGas(String location, long wanted, long used) {
    return ErrorCode.OUT_OF_GAS.because(
        "out of gas in location: " + location + "; gasWanted: " + wanted + ", gasUsed: " + used);
  }

  /** The same state, charging for each use of it at the SDK's rates. */
  public State metering(State state) {
    return new State() {
      @Override
      public @Nullable Bytes get(Bytes key) {
        Bytes value = state.get(key);
        long bytes = key.size() + (value == null ? 0L : value.size());
        charge(READ_GAS + READ_GAS_PER_BYTE * bytes, "Read");
        return value;
      }

      @Override
      public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
        List<Bytes> keys = state.keys(range, reverse, limit);
        charge(
            READ_GAS + READ_GAS_PER_BYTE * keys.stream().mapToLong(Bytes::size).sum(), "Iterate");
        return keys;
      }

      @Override
      public void put(Bytes key, Bytes value) {
        charge(WRITE_GAS + WRITE_GAS_PER_BYTE * ((long) key.size() + value.size()), "Write");
        state.put(key, value);
      }

      @Override
      public void remove(Bytes key) {
        // As dear as writing a small value, so that emptying a balance costs what a simulation
        // said.
        charge(WRITE_GAS + WRITE_GAS_PER_BYTE * key.size(), "Delete");
        state.remove(key);
      }
    };
  }
}
