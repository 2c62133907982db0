package org.vatchain.worker.javavat;

import java.util.Optional;

/**
 * Values by key, in code-point order of their keys.
 *
 * @param <V> the values' type
 */
public interface Table<V> {
  Optional<V> get(String key);

  void put(String key, V value);

  void remove(String key);

  /** The least key that is greater than {@code key}. */
  Optional<String> keyAfter(String key);
}
