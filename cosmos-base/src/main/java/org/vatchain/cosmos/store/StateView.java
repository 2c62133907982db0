package org.vatchain.cosmos.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/** Reads the stores. Keys are those that {@link StoreKey#qualify} gives. */
public interface StateView {
  @Nullable Bytes get(Bytes key);

  /** At most {@code limit} keys of the range, from its start or from its end. */
  List<Bytes> keys(KeyRange range, boolean reverse, int limit);
}
