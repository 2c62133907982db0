package org.vatchain.cosmos.store;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import java.util.Collection;
import java.util.Comparator;

/** The stores that a release knows, in the order of their names. */
public record Stores(ImmutableList<StoreKey> keys) {
  /** Refuses two stores with one name or one id. */
  public static Stores of(Collection<StoreKey> keys) {
    checkArgument(
        keys.stream().map(StoreKey::name).distinct().count() == keys.size()
            && keys.stream().map(StoreKey::id).distinct().count() == keys.size(),
        "two of the stores %s have one name or one id",
        keys);
    return new Stores(ImmutableList.sortedCopyOf(Comparator.comparing(StoreKey::name), keys));
  }
}
