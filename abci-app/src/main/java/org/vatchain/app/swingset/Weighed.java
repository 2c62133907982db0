package org.vatchain.app.swingset;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.KeyRange;
import org.vatchain.cosmos.store.State;

/** A state that counts by how many bytes its writes make it grow. */
final class Weighed implements State {
  /** What an entry takes in the tree and the database, beyond its key and value. */
  private static final long ENTRY_BYTES = 200;

  private final State state;
  private long growth;

  Weighed(State state) {
    this.state = state;
  }

  long growth() {
    return growth;
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    return state.get(key);
  }

  @Override
  public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
    return state.keys(range, reverse, limit);
  }

  @Override
  public void put(Bytes key, Bytes value) {
    growth += bytesOf(key, value) - bytesOf(key, state.get(key));
    state.put(key, value);
  }

  @Override
  public void remove(Bytes key) {
    growth -= bytesOf(key, state.get(key));
    state.remove(key);
  }

  private static long bytesOf(Bytes key, @Nullable Bytes value) {
    return value == null ? 0 : ENTRY_BYTES + key.size() + value.size();
  }
}
