package org.vatchain.kernel.state;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.codec.Encoder;
import org.vatchain.cdp.store.KeyValues;

/**
 * A typed range of the store, which holds decoded values until the block ends. Most messages and
 * promises come and go within one block, and so are never encoded.
 *
 * @param <K> the key
 * @param <V> the value
 */
public final class KernelMap<K, V> {
  private static final class Cached<V> {
    @Nullable V value;
    boolean stored;
    boolean changed;
  }

  private final KeyValues store;
  private final Bytes prefix;
  private final Codec<K> keys;
  private final Codec<V> values;

  /** Its order never shows, because the store sorts a step's changes. */
  private final Map<K, Cached<V>> cache = new HashMap<>();

  KernelMap(KeyValues store, Bytes prefix, Codec<K> keys, Codec<V> values) {
    this.store = store;
    this.prefix = prefix;
    this.keys = keys;
    this.values = values;
  }

  public @Nullable V get(K key) {
    return load(key).value;
  }

  public V require(K key) {
    V value = get(key);
    if (value == null) {
      throw new IllegalStateException("the table " + prefix + " lacks " + key);
    }
    return value;
  }

  public void put(K key, V value) {
    Cached<V> cached = load(key);
    cached.value = value;
    cached.changed = true;
  }

  @CanIgnoreReturnValue
  public @Nullable V remove(K key) {
    Cached<V> cached = load(key);
    V former = cached.value;
    cached.value = null;
    cached.changed = true;
    if (!cached.stored) {
      cache.remove(key);
    }
    return former;
  }

  /** The first keys in the order of their encoding, which is the same on every replica. */
  public List<K> firstKeys(int limit) {
    flush();
    return store.keysUnder(prefix, limit).stream()
        .map(key -> keys.decode(key.skip(prefix.size())))
        .toList();
  }

  public List<K> allKeys() {
    return firstKeys(Integer.MAX_VALUE);
  }

  /** Adds a key that the caller knows to be absent, which saves looking for it. */
  public void insert(K key, V value) {
    Cached<V> cached = cache.computeIfAbsent(key, unused -> new Cached<>());
    cached.value = value;
    cached.changed = true;
  }

  void flush() {
    cache.forEach(
        (key, cached) -> {
          if (cached.changed) {
            store.set(storeKey(key), cached.value == null ? null : values.encode(cached.value));
          }
        });
    cache.clear();
  }

  private Cached<V> load(K key) {
    Cached<V> cached = cache.get(key);
    if (cached == null) {
      Bytes encoded = store.get(storeKey(key));
      cached = new Cached<>();
      cached.stored = encoded != null;
      cached.value = encoded == null ? null : values.decode(encoded);
      cache.put(key, cached);
    }
    return cached;
  }

  private Bytes storeKey(K key) {
    Encoder out = new Encoder().raw(prefix.array());
    keys.write(out, key);
    return out.toBytes();
  }
}
