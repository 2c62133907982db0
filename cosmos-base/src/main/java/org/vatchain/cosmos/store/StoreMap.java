package org.vatchain.cosmos.store;

import com.google.common.primitives.Longs;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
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

  private static final int IDS_PER_READ = 1000;

  /** A table whose values have their canonical encoding. */
  public static <V> StoreMap<V> of(StoreKey store, String prefix, Class<V> type) {
    Codec<V> codec = Codec.of(type);
    return new StoreMap<>(store, Bytes.of(prefix), codec::encode, codec::decode);
  }

  /** A table of protobuf messages. None may be the default one, whose encoding is empty. */
  @SuppressWarnings("unchecked") // A message's parser gives its own type.
  public static <M extends Message> StoreMap<M> ofProto(
      StoreKey store, String prefix, M prototype) {
    return new StoreMap<>(
        store,
        Bytes.of(prefix),
        message -> Bytes.wrap(message.toByteArray()),
        bytes -> {
          try {
            return (M) prototype.getParserForType().parseFrom(bytes.array());
          } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException(e);
          }
        });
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

  /** Every id, in order. For a table whose size is bounded or paid for, and for exports. */
  public List<Bytes> allIds(StateView state) {
    return allIdsFrom(state, Bytes.EMPTY);
  }

  /** The same, from {@code start} on. */
  public List<Bytes> allIdsFrom(StateView state, Bytes start) {
    List<Bytes> all = new ArrayList<>();
    forEachId(state, start, all::add);
    return all;
  }

  /** Visits the ids from {@code start} on, and never holds many of them. */
  public void forEachId(StateView state, Bytes start, Consumer<Bytes> visitor) {
    for (Bytes next = start; ; ) {
      List<Bytes> batch = ids(state, next, false, IDS_PER_READ);
      batch.forEach(visitor);
      if (batch.size() < IDS_PER_READ) {
        return;
      }
      next = batch.get(IDS_PER_READ - 1).concat(Bytes.of("\0"));
    }
  }

  /** The values of {@link #allIds}. */
  public List<V> all(StateView state) {
    return allIds(state).stream().map(id -> get(state, id)).toList();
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
