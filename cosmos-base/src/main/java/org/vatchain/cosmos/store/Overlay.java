package org.vatchain.cosmos.store;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.math.IntMath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/**
 * Changes in memory on top of another state, which must not change meanwhile. One thread writes;
 * others may read beside it.
 */
public final class Overlay implements State {
  /** An empty value stands for a removal. */
  private static final class Changes {
    private final Map<Bytes, Bytes> byKey = new LinkedHashMap<>();

    /** Kept only once it has been needed, which for a transaction's changes is seldom. */
    private @Nullable NavigableSet<Bytes> keysWithValues;

    synchronized @Nullable Bytes get(Bytes key) {
      return byKey.get(key);
    }

    synchronized void put(Bytes key, Bytes value) {
      byKey.put(key, value);
      if (keysWithValues != null && value.size() == 0) {
        keysWithValues.remove(key);
      } else if (keysWithValues != null) {
        keysWithValues.add(key);
      }
    }

    synchronized NavigableSet<Bytes> keysWithValues() {
      if (keysWithValues == null) {
        keysWithValues =
            new ConcurrentSkipListSet<>(
                Maps.filterValues(byKey, value -> value.size() > 0).keySet());
      }
      return keysWithValues;
    }

    boolean removes(Bytes key) {
      return Bytes.EMPTY.equals(get(key));
    }
  }

  private final StateView base;
  private final Changes changes;

  /**
   * Ranges in which every key of the base has been changed. Work that removes keys one by one, and
   * asks each time what comes first, would otherwise read all the removed ones again each time.
   */
  private final RangeSet<Bytes> hidden = TreeRangeSet.create();

  public Overlay(StateView base) {
    this(base, new Changes());
  }

  private Overlay(StateView base, Changes changes) {
    this.base = base;
    this.changes = changes;
  }

  /** These changes, as they now are and later become, over another base. */
  public StateView over(StateView otherBase) {
    return new Overlay(otherBase, changes);
  }

  /** For the thread that writes. */
  public void applyTo(State target) {
    changes.byKey.forEach(
        (key, value) -> {
          if (value.size() == 0) {
            target.remove(key);
          } else {
            target.put(key, value);
          }
        });
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    Bytes changed = changes.get(key);
    if (changed == null) {
      return base.get(key);
    }
    return changed.size() == 0 ? null : changed;
  }

  @Override
  public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
    NavigableSet<Bytes> own =
        changes.keysWithValues().subSet(range.from(), true, range.to(), false);
    TreeSet<Bytes> keys = new TreeSet<>(keysOfBase(pastHidden(range), reverse, limit));
    Iterables.addAll(keys, Iterables.limit(reverse ? own.descendingSet() : own, limit));
    return (reverse ? keys.descendingSet() : keys).stream().limit(limit).toList();
  }

  @Override
  public void put(Bytes key, Bytes value) {
    checkArgument(value.size() > 0, "an empty value for %s", key);
    changes.put(key, value);
  }

  @Override
  public void remove(Bytes key) {
    changes.put(key, Bytes.EMPTY);
  }

  /** A sorted copy, for the thread that writes. */
  NavigableMap<Bytes, Bytes> changes() {
    return new TreeMap<>(changes.byKey);
  }

  /** At least {@code limit} that have not been removed, or else all of those. */
  private List<Bytes> keysOfBase(KeyRange range, boolean reverse, int limit) {
    for (int size = limit; ; size = IntMath.saturatedMultiply(size, 2)) {
      List<Bytes> read = base.keys(range, reverse, size);
      List<Bytes> kept = read.stream().filter(key -> !changes.removes(key)).toList();
      if (kept.size() >= limit || read.size() < size) {
        if (!reverse && kept.size() < read.size()) {
          hide(range.from(), kept.isEmpty() ? range.to() : kept.get(0));
        }
        return kept;
      }
    }
  }

  private synchronized void hide(Bytes from, Bytes to) {
    hidden.add(Range.closedOpen(from, to));
  }

  private synchronized KeyRange pastHidden(KeyRange range) {
    Range<Bytes> start = hidden.rangeContaining(range.from());
    return start == null
        ? range
        : new KeyRange(Comparators.min(start.upperEndpoint(), range.to()), range.to());
  }
}
