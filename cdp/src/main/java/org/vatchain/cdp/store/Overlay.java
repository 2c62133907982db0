package org.vatchain.cdp.store;

import java.util.Collection;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/** The latest keys and values: the committed table, with every uncommitted write laid over it. */
final class Overlay {
  private final KeyValueTable committed;

  /** Only keys that differ from the table, so that short-lived ones leave nothing behind. */
  private final TreeMap<Bytes, Change> differences = new TreeMap<>();

  /**
   * A range with no key strictly inside it. Taking the first key of a queue again and again would
   * otherwise step over every uncommitted deletion each time.
   */
  private Bytes gapStart = Bytes.EMPTY;

  private Bytes gapEnd = Bytes.EMPTY;

  Overlay(KeyValueTable committed) {
    this.committed = committed;
  }

  @Nullable Bytes get(Bytes key) {
    Change difference = differences.get(key);
    return difference == null ? committed.get(key) : difference.value();
  }

  @Nullable Bytes keyAfter(Bytes key) {
    if (key.compareTo(gapStart) < 0 || key.compareTo(gapEnd) >= 0) {
      gapStart = key;
      gapEnd = key;
    } else if (get(gapEnd) != null) {
      return gapEnd;
    }
    Bytes next = committed.keyAfter(gapEnd, stored -> !isDeleted(stored));
    for (Change difference : differences.tailMap(gapEnd, false).values()) {
      if (next != null && difference.key().compareTo(next) >= 0) {
        break;
      }
      if (difference.value() != null) {
        next = difference.key();
        break;
      }
      gapEnd = difference.key();
    }
    if (next != null) {
      gapEnd = next;
    }
    return next;
  }

  void apply(Change change) {
    Bytes key = change.key();
    if (change.value() != null && key.compareTo(gapStart) > 0 && key.compareTo(gapEnd) < 0) {
      gapEnd = key;
    }
    if (Objects.equals(committed.get(key), change.value())) {
      differences.remove(key);
    } else {
      differences.put(key, change);
    }
  }

  /** The net effect of all that has been applied, in key order. */
  Collection<Change> differences() {
    return differences.values();
  }

  /** Forgets all that has been applied. */
  void clear() {
    differences.clear();
    gapStart = Bytes.EMPTY;
    gapEnd = Bytes.EMPTY;
  }

  private boolean isDeleted(Bytes key) {
    Change difference = differences.get(key);
    return difference != null && difference.value() == null;
  }
}
