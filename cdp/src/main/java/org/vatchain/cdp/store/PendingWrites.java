package org.vatchain.cdp.store;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/** The latest keys and values: the committed table, with every uncommitted write laid over it. */
final class PendingWrites {
  private final CommittedValues committed;

  /** Only keys that differ from the table, so that short-lived ones leave nothing behind. */
  private Map<Bytes, Change> differences = new HashMap<>();

  /**
   * A range with no key strictly inside it. Taking the first key of a queue again and again would
   * otherwise step over every uncommitted deletion each time.
   */
  private Bytes gapStart = Bytes.EMPTY;

  private Bytes gapEnd = Bytes.EMPTY;

  PendingWrites(CommittedValues committed) {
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
    for (Change difference : sorted().tailMap(gapEnd, false).values()) {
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
  List<Change> differences() {
    return Change.sorted(differences.values());
  }

  /** Forgets all that has been applied. */
  void clear() {
    differences = new HashMap<>();
    gapStart = Bytes.EMPTY;
    gapEnd = Bytes.EMPTY;
  }

  /** Order makes every lookup dearer, so it is kept only from when a caller first needs it. */
  private NavigableMap<Bytes, Change> sorted() {
    if (differences instanceof NavigableMap<Bytes, Change> sorted) {
      return sorted;
    }
    NavigableMap<Bytes, Change> sorted = new TreeMap<>(differences);
    differences = sorted;
    return sorted;
  }

  private boolean isDeleted(Bytes key) {
    Change difference = differences.get(key);
    return difference != null && difference.value() == null;
  }
}
