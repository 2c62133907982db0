package org.vatchain.cosmos.store;

import java.util.Optional;
import org.vatchain.cdp.Bytes;

/**
 * A single value under a fixed key.
 *
 * @param <V> its type
 */
public record Item<V>(StoreMap<V> table) {
  public static <V> Item<V> of(StoreKey store, String key, Class<V> type) {
    return new Item<>(StoreMap.of(store, key, type));
  }

  public Optional<V> find(StateView state) {
    return table.find(state, Bytes.EMPTY);
  }

  public V get(StateView state) {
    return table.get(state, Bytes.EMPTY);
  }

  public void remove(State state) {
    table.remove(state, Bytes.EMPTY);
  }

  public void set(State state, V value) {
    table.put(state, Bytes.EMPTY, value);
  }
}
