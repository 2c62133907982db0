package org.vatchain.cosmos.store;

import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.codec.Codec;

/**
 * The values of one type under one prefix of a store. What follows the prefix is an entry's id.
 *
 * @param <V> the type of the values
 */
public record StoreMap<V>(
    StoreKey store, Bytes prefix, Function<V, Bytes> encoder, Function<Bytes, V> decoder) {

  /** A table whose values have their canonical encoding. */
  public static <V> StoreMap<V> of(StoreKey store, String prefix, Class<V> type) {
    Codec<V> codec = Codec.of(type);
    return new StoreMap<>(store, Bytes.of(prefix), codec::encode, codec::decode);
  }

  /** An id that sorts as the number does. */
  public static Bytes id(long number) {
    return Bytes.wrap(Longs.toByteArray(number));
  }

  /** The entry's key within its store, which is what a proof is about. */
  public Bytes key(Bytes id) {
    return prefix.concat(id);
  }

  /** Whatever the decoder throws is {@link Damage}, since only the encoder wrote the value. */
  public Optional<V> find(StateView state, Bytes id) {
    Bytes value = state.get(qualify(id));
    try {
      return Optional.ofNullable(value).map(decoder);
    } catch (RuntimeException e) {
      throw new Damage("the key " + key(id) + " of the " + store + " store", e);
    }
  }

  /** An entry that must exist. */
  public V get(StateView state, Bytes id) {
    return find(state, id)
        .orElseThrow(() -> new LocalFault("the " + store + " store has lost the key " + key(id)));
  }

  public void put(State state, Bytes id, V value) {
    state.put(qualify(id), encoder.apply(value));
  }

  public void remove(State state, Bytes id) {
    state.remove(qualify(id));
  }

  /** The first ids, in order. */
  public List<Bytes> ids(StateView state, int limit) {
    return ids(state, Bytes.EMPTY, false, limit);
  }

  /** The first or last ids, beginning at {@code start} unless that is empty. */
  public List<Bytes> ids(StateView state, Bytes start, boolean reverse, int limit) {
    KeyRange all = KeyRange.withPrefix(qualify(Bytes.EMPTY));
    return ids(
        state, start.size() == 0 ? all : all.resumeAt(qualify(start), reverse), reverse, limit);
  }

  /** The first ids that sort before {@code end}. */
  public List<Bytes> idsBelow(StateView state, Bytes end, int limit) {
    return ids(state, new KeyRange(qualify(Bytes.EMPTY), qualify(end)), false, limit);
  }

  /** The entries whose ids start with {@code idPrefix}, as a table of their own. */
  public StoreMap<V> under(Bytes idPrefix) {
    return new StoreMap<>(store, key(idPrefix), encoder, decoder);
  }

  private List<Bytes> ids(StateView state, KeyRange range, boolean reverse, int limit) {
    int prefixBytes = qualify(Bytes.EMPTY).size();
    return state.keys(range, reverse, limit).stream().map(key -> key.skip(prefixBytes)).toList();
  }

  private Bytes qualify(Bytes id) {
    return store.qualify(key(id));
  }
}
