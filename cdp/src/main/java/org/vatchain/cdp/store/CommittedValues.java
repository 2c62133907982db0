package org.vatchain.cdp.store;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/** The keys and values that are on the disk. */
interface CommittedValues {
  @Nullable Bytes get(Bytes key);

  /** The first key after {@code key} that {@code wanted} accepts. */
  @Nullable Bytes keyAfter(Bytes key, Predicate<Bytes> wanted);
}
