package org.vatchain.cdp;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An immutable byte string, ordered as unsigned bytes, which is also how SQLite orders a BLOB. */
public final class Bytes implements Comparable<Bytes> {
  public static final Bytes EMPTY = new Bytes(new byte[0]);

  private static final int SHOWN_BYTES_MAX = 200;

  private final byte[] array;
  private int hashCode;

  private Bytes(byte[] array) {
    this.array = array;
  }

  /** Takes over {@code array}, which nobody may change afterwards. */
  public static Bytes wrap(byte[] array) {
    return new Bytes(array);
  }

  /** Encodes any string without loss, so that byte order is code-point order. */
  public static Bytes of(String text) {
    return new Bytes(Wtf8.encode(text));
  }

  /** The bytes themselves, which the caller must not change. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return array.length;
  }

  /** The inverse of {@link #of}. */
  public String text() {
    return Wtf8.decode(array);
  }

  public String hex() {
    return HexFormat.of().formatHex(array);
  }

  public Bytes concat(Bytes suffix) {
    byte[] joined = Arrays.copyOf(array, array.length + suffix.array.length);
    System.arraycopy(suffix.array, 0, joined, array.length, suffix.array.length);
    return new Bytes(joined);
  }

  public Bytes skip(int count) {
    return new Bytes(Arrays.copyOfRange(array, count, array.length));
  }

  public boolean startsWith(Bytes prefix) {
    int length = prefix.array.length;
    return array.length >= length && Arrays.equals(array, 0, length, prefix.array, 0, length);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(array, other.array);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
  }

  @Override
  public int hashCode() {
    if (hashCode == 0) {
      hashCode = Arrays.hashCode(array);
    }
    return hashCode;
  }

  /** Every byte, with those that are not printable ASCII in hex. */
  public String escaped() {
    StringBuilder shown = new StringBuilder();
    for (byte next : array) {
      boolean printable = next >= ' ' && next <= '~' && next != '\\';
      shown.append(printable ? (char) next : "\\x" + HexFormat.of().toHexDigits(next));
    }
    return shown.toString();
  }

  /** The first bytes, readably, for diagnostics. */
  @Override
  public String toString() {
    return array.length <= SHOWN_BYTES_MAX
        ? escaped()
        : wrap(Arrays.copyOf(array, SHOWN_BYTES_MAX)).escaped()
            + "... ("
            + array.length
            + " bytes)";
  }
}
