package org.vatchain.kernel.timer;

import java.util.Optional;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;

/**
 * A table that forgets its least key when it is full. It is for what belongs to objects whose end
 * the timer never hears of.
 *
 * @param <V> the values' type
 */
record RecentTable<V>(Vat vat, String name, Class<V> type) {
  private static final long SIZE_MAX = 10_000;

  Optional<V> get(String key) {
    return vat.table(name, type).get(key);
  }

  void put(String key, V value) {
    Table<V> table = vat.table(name, type);
    if (table.get(key).isEmpty()) {
      long size = sizes().get(name).orElse(0L);
      if (size < SIZE_MAX) {
        sizes().put(name, size + 1);
      } else {
        table.keyAfter("").ifPresent(table::remove);
      }
    }
    table.put(key, value);
  }

  void remove(String key) {
    if (get(key).isPresent()) {
      vat.table(name, type).remove(key);
      sizes().put(name, sizes().get(name).orElseThrow() - 1);
    }
  }

  private Table<Long> sizes() {
    return vat.table("sizes", Long.class);
  }
}
