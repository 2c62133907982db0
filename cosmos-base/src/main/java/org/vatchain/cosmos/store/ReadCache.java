package org.vatchain.cosmos.store;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/** Remembers what has been read of a state, for as long as that is not to change. Thread-safe. */
public final class ReadCache implements StateView {
  private static final long BYTES_MAX = 16 << 20;
  private static final int BYTES_PER_ENTRY = 128;

  private final StateView base;

  /** An empty value stands for none. */
  private final Map<Bytes, Bytes> values = new HashMap<>();

  private long bytes;

  public ReadCache(StateView base) {
    this.base = base;
  }

  @Override
  public synchronized @Nullable Bytes get(Bytes key) {
    Bytes value = values.get(key);
    if (value == null) {
      value = requireNonNullElse(base.get(key), Bytes.EMPTY);
      bytes += BYTES_PER_ENTRY + key.size() + value.size();
      if (bytes <= BYTES_MAX) {
        values.put(key, value);
      }
    }
    return value.size() == 0 ? null : value;
  }

  @Override
  public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
    return base.keys(range, reverse, limit);
  }
}
