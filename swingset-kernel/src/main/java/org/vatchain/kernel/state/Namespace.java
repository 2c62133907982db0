package org.vatchain.kernel.state;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.codec.Encoder;
import org.vatchain.cdp.store.KeyValues;

/** Makes the tables under one prefix. Names are length-prefixed, so none is a prefix of another. */
final class Namespace {
  private final KeyValues store;
  private final Bytes prefix;
  private final List<Runnable> flushes;

  Namespace(KeyValues store) {
    this(store, Bytes.EMPTY, new ArrayList<>());
  }

  private Namespace(KeyValues store, Bytes prefix, List<Runnable> flushes) {
    this.store = store;
    this.prefix = prefix;
    this.flushes = flushes;
  }

  Namespace below(String name) {
    return new Namespace(store, key(name), flushes);
  }

  <T> Cell<T> cell(String name, Class<T> type) {
    Cell<T> cell = new Cell<>(store, key(name), Codec.of(type));
    flushes.add(cell::flush);
    return cell;
  }

  Counter counter(String name) {
    return new Counter(cell(name, Long.class));
  }

  <K, V> KernelMap<K, V> table(String name, Class<K> keyType, Class<V> valueType) {
    KernelMap<K, V> table =
        new KernelMap<>(store, key(name), Codec.of(keyType), Codec.of(valueType));
    flushes.add(table::flush);
    return table;
  }

  <T> Fifo<T> fifo(String name, Class<T> type) {
    Namespace queue = below(name);
    return new Fifo<>(queue.counter("h"), queue.counter("t"), queue.table("", Long.class, type));
  }

  /** Writes every change, in this namespace and all related to it, to the store. */
  void flush() {
    flushes.forEach(Runnable::run);
  }

  Bytes key(String name) {
    return new Encoder().raw(prefix.array()).text(name).toBytes();
  }
}
