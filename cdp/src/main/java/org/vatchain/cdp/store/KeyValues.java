package org.vatchain.cdp.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/** An ordered map of bytes to bytes. */
public interface KeyValues {
  @Nullable Bytes get(Bytes key);

  /** Sets a key's value, or deletes the key if the value is null. */
  void set(Bytes key, @Nullable Bytes value);

  /** The least key that is greater than {@code key}. */
  @Nullable Bytes keyAfter(Bytes key);

  /** The first keys that extend {@code prefix}, at most {@code limit} of them. */
  default List<Bytes> keysUnder(Bytes prefix, int limit) {
    List<Bytes> keys = new ArrayList<>();
    Bytes key = prefix;
    while (keys.size() < limit && (key = keyAfter(key)) != null && key.startsWith(prefix)) {
      keys.add(key);
    }
    return keys;
  }
}
