package org.vatchain.cdp.store;

import java.util.Iterator;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/**
 * The keys that a base and its deltas add up to, in order, with the hashes of their values. Unlike
 * {@link BaseBuild} it writes no file: to bound memory, it reads the deltas once for each window of
 * keys.
 */
final class Fold {
  /** A key, with no hash where it is deleted. */
  record Digest(Bytes key, @Nullable Hash value) {
    static Digest of(Change change) {
      Bytes value = change.value();
      return new Digest(change.key(), value == null ? null : Hash.of(value.array()));
    }
  }

  private final Iterator<Change> base;
  private final Iterable<Bytes> deltas;
  private final int windowKeysMax;
  private final NavigableMap<Bytes, Digest> window = new TreeMap<>();
  private @Nullable Change nextOfBase;
  private @Nullable Bytes windowEnd;
  private boolean isLastWindow;

  Fold(Iterator<Change> base, Iterable<Bytes> deltas, int windowKeysMax) {
    this.base = base;
    this.windowKeysMax = windowKeysMax;
    this.deltas = deltas;
    advanceBase();
  }

  /** Null at the end. */
  @Nullable Digest next() {
    while (true) {
      if (window.isEmpty() && !isLastWindow) {
        fillWindow();
      }
      Change old = nextOfBase;
      if (old != null && (window.isEmpty() || old.key().compareTo(window.firstKey()) < 0)) {
        advanceBase();
        return Digest.of(old);
      } else if (window.isEmpty()) {
        return null;
      }
      Digest newest = window.pollFirstEntry().getValue();
      if (old != null && old.key().equals(newest.key)) {
        advanceBase();
      }
      if (newest.value != null) {
        return newest;
      }
    }
  }

  private void advanceBase() {
    nextOfBase = base.hasNext() ? base.next() : null;
  }

  private void fillWindow() {
    for (Bytes delta : deltas) {
      for (Change change : Change.decodeAll(delta)) {
        if (windowEnd == null || change.key().compareTo(windowEnd) > 0) {
          window.put(change.key(), Digest.of(change));
        }
        if (window.size() > windowKeysMax) {
          window.pollLastEntry();
        }
      }
    }
    isLastWindow = window.size() < windowKeysMax;
    windowEnd = isLastWindow ? null : window.lastKey();
  }
}
