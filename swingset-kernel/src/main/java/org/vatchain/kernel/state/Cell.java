package org.vatchain.kernel.state;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.store.KeyValues;

/**
 * One key of the store, decoded until the block ends.
 *
 * @param <T> the value
 */
public final class Cell<T> {
  private final KeyValues store;
  private final Bytes key;
  private final Codec<T> codec;
  private @Nullable T value;
  private boolean loaded;
  private boolean changed;

  Cell(KeyValues store, Bytes key, Codec<T> codec) {
    this.store = store;
    this.key = key;
    this.codec = codec;
  }

  public @Nullable T get() {
    if (!loaded) {
      Bytes encoded = store.get(key);
      value = encoded == null ? null : codec.decode(encoded);
      loaded = true;
    }
    return value;
  }

  public T require() {
    T present = get();
    if (present == null) {
      throw new IllegalStateException("the kernel lacks " + key);
    }
    return present;
  }

  public void set(@Nullable T newValue) {
    value = newValue;
    loaded = true;
    changed = true;
  }

  void flush() {
    if (changed) {
      store.set(key, value == null ? null : codec.encode(value));
    }
    changed = false;
  }
}
