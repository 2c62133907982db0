package org.vatchain.worker.javavat.runtime;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.javavat.Table;

/** A table of a Java vat, as a range of vatstore keys. */
record ShelfTable<V>(Shelf shelf, Syscalls syscalls, String prefix, Class<V> type)
    implements Table<V> {
  @Override
  public Optional<V> get(String key) {
    return Optional.ofNullable(shelf.get(prefix + key, type));
  }

  @Override
  public void put(String key, V value) {
    shelf.put(prefix + key, requireNonNull(value));
  }

  @Override
  public void remove(String key) {
    shelf.put(prefix + key, null);
  }

  @Override
  public Optional<String> keyAfter(String key) {
    return Optional.ofNullable(syscalls.vatstoreGetNextKey(prefix + key))
        .filter(next -> next.startsWith(prefix))
        .map(next -> next.substring(prefix.length()));
  }
}
