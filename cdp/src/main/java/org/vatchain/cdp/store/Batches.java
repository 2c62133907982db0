package org.vatchain.cdp.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Divides a list by size. */
final class Batches {
  private Batches() {}

  /** Each batch ends with the item that takes it to {@code bytesMax}. */
  static <T> List<List<T>> of(List<T> items, ToIntFunction<T> size, int bytesMax) {
    List<List<T>> batches = new ArrayList<>(1);
    int from = 0;
    long bytes = 0;
    for (int i = 0; i < items.size(); i++) {
      bytes += size.applyAsInt(items.get(i));
      if (bytes >= bytesMax || i == items.size() - 1) {
        batches.add(items.subList(from, i + 1));
        from = i + 1;
        bytes = 0;
      }
    }
    return batches;
  }
}
