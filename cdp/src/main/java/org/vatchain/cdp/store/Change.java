package org.vatchain.cdp.store;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.codec.Decoder;
import org.vatchain.cdp.codec.Encoder;

/** A key with its value, or with none where it is absent. */
public record Change(Bytes key, @Nullable Bytes value) {
  private static final int PART_BYTES_MAX = 1 << 20;
  private static final Comparator<Change> BY_KEY = (a, b) -> a.key.compareTo(b.key);

  /** Encodes a delta, which is its changes one after another, in key order. */
  static Bytes encodeAll(Iterable<Change> changes) {
    Encoder out = new Encoder();
    for (Change change : changes) {
      out.bytes(change.key).optionalBytes(change.value);
    }
    return out.toBytes();
  }

  /** Encodes a delta as journal entries, so that none is much larger than its largest value. */
  static List<Bytes> encodeInParts(List<Change> changes) {
    return Lists.transform(Batches.of(changes, Change::size, PART_BYTES_MAX), Change::encodeAll);
  }

  static List<Change> sorted(Collection<Change> changes) {
    List<Change> sorted = new ArrayList<>(changes);
    sorted.sort(BY_KEY);
    return sorted;
  }

  static List<Change> decodeAll(Bytes encoded) {
    List<Change> changes = new ArrayList<>();
    try {
      for (Decoder in = new Decoder(encoded); in.hasMore(); ) {
        changes.add(new Change(in.bytes(), in.optionalBytes()));
      }
    } catch (BadInput e) {
      throw new Damage("a delta", e);
    }
    return changes;
  }

  int size() {
    return key.size() + (value == null ? 0 : value.size());
  }
}
