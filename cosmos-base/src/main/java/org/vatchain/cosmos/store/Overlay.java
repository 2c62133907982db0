package org.vatchain.cosmos.store;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/** Changes in memory on top of another state. One thread writes; others may read meanwhile. */
public final class Overlay implements State {
  /** An empty value stands for a removal. */
  private static final class Changes {
    private final Map<Bytes, Bytes> byKey = new LinkedHashMap<>();

    /** Kept only once it has been needed, which for a transaction's changes is seldom. */
    private @Nullable NavigableMap<Bytes, Bytes> inOrder;

    synchronized @Nullable Bytes get(Bytes key) {
      return byKey.get(key);
    }

    synchronized void put(Bytes key, Bytes value) {
      byKey.put(key, value);
      if (inOrder != null) {
        inOrder.put(key, value);
      }
    }

    synchronized NavigableMap<Bytes, Bytes> inOrder() {
      if (inOrder == null) {
        inOrder = new ConcurrentSkipListMap<>(byKey);
      }
      return inOrder;
    }
  }

  private final StateView base;
  private final Changes changes;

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
    SortedMap<Bytes, Bytes> changed = changes().subMap(range.from(), range.to());
    TreeSet<Bytes> keys = new TreeSet<>(base.keys(range, reverse, limit + changed.size()));
    changed.forEach(
        (key, value) -> {
          if (value.size() == 0) {
            keys.remove(key);
          } else {
            keys.add(key);
          }
        });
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

  NavigableMap<Bytes, Bytes> changes() {
    return changes.inOrder();
  }
}
