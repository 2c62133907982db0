package org.vatchain.cosmos.store;

import java.util.Arrays;
import org.vatchain.cdp.Bytes;

/** The keys from {@code from}, up to but without {@code to}. */
public record KeyRange(Bytes from, Bytes to) {
  /** The keys that start with a prefix, which must have a byte below 0xFF. */
  public static KeyRange withPrefix(Bytes prefix) {
    int length = prefix.size();
    while (prefix.array()[length - 1] == (byte) 0xFF) {
      length--;
    }
    byte[] end = Arrays.copyOf(prefix.array(), length);
    end[length - 1]++;
    return new KeyRange(prefix, Bytes.wrap(end));
  }

  /** What is left of the range for a walk that has got as far as {@code key}, which is in it. */
  public KeyRange resumeAt(Bytes key, boolean reverse) {
    return reverse
        ? new KeyRange(from, key.concat(Bytes.wrap(new byte[1])))
        : new KeyRange(key, to);
  }
}
