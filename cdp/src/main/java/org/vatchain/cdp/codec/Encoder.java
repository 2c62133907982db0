package org.vatchain.cdp.codec;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** Writes the canonical encoding: shortest-form varints, and bytes and text behind their length. */
public final class Encoder {
  private byte[] buffer = new byte[128];
  private int size;

  /** Writes a number as an unsigned LEB128 varint. */
  @CanIgnoreReturnValue
  public Encoder number(long value) {
    reserve(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      buffer[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    buffer[size++] = (byte) rest;
    return this;
  }

  @CanIgnoreReturnValue
  public Encoder flag(boolean value) {
    return number(value ? 1 : 0);
  }

  @CanIgnoreReturnValue
  public Encoder bytes(Bytes value) {
    return number(value.size()).raw(value.array());
  }

  @CanIgnoreReturnValue
  public Encoder optionalBytes(@Nullable Bytes value) {
    return value == null ? flag(false) : flag(true).bytes(value);
  }

  @CanIgnoreReturnValue
  public Encoder text(String value) {
    return bytes(Bytes.of(value));
  }

  @CanIgnoreReturnValue
  public Encoder hash(Hash value) {
    return raw(value.bytes().array());
  }

  /** Writes bytes with no length, so the reader must know it. */
  @CanIgnoreReturnValue
  public Encoder raw(byte[] value) {
    reserve(value.length);
    System.arraycopy(value, 0, buffer, size, value.length);
    size += value.length;
    return this;
  }

  public int size() {
    return size;
  }

  public Bytes toBytes() {
    // A large last value leaves the buffer exactly full, and a full one is never written again.
    return Bytes.wrap(size == buffer.length ? buffer : Arrays.copyOf(buffer, size));
  }

  private void reserve(int count) {
    int needed = Math.addExact(size, count);
    if (needed > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(needed, buffer.length * 2));
    }
  }
}
