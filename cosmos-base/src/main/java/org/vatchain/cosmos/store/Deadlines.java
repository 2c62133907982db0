package org.vatchain.cosmos.store;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.nio.ByteBuffer;
import java.util.List;
import org.vatchain.cdp.Bytes;

/** Ids that each wait for a time, earliest first, so that a block finds what is due in one read. */
public record Deadlines(StoreMap<Boolean> table) {
  private static final int TIME_BYTES = Long.BYTES + Integer.BYTES;

  public static Deadlines of(StoreKey store, String prefix) {
    return new Deadlines(StoreMap.of(store, prefix, Boolean.class));
  }

  public void add(State state, Timestamp time, Bytes id) {
    table.put(state, sortable(time, 0).concat(id), true);
  }

  public void remove(State state, Timestamp time, Bytes id) {
    table.remove(state, sortable(time, 0).concat(id));
  }

  /** The first ids whose time is before this. */
  public List<Bytes> before(StateView state, Timestamp time, int limit) {
    return below(state, sortable(time, 0), limit);
  }

  /** The first ids whose time is this, or before. */
  public List<Bytes> until(StateView state, Timestamp time, int limit) {
    return below(state, sortable(time, 1), limit);
  }

  private List<Bytes> below(StateView state, Bytes end, int limit) {
    return table.idsBelow(state, end, limit).stream().map(id -> id.skip(TIME_BYTES)).toList();
  }

  private static Bytes sortable(Timestamp time, int moreNanos) {
    return Bytes.wrap(
        ByteBuffer.allocate(TIME_BYTES)
            .putLong(time.getSeconds() - Timestamps.MIN_VALUE.getSeconds())
            .putInt(time.getNanos() + moreNanos)
            .array());
  }
}
