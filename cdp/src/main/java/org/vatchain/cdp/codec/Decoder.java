package org.vatchain.cdp.codec;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** Reads what {@link Encoder} wrote. Any other bytes are {@link BadInput}. */
public final class Decoder {
  private final byte[] buffer;
  private int position;

  public Decoder(Bytes encoded) {
    buffer = encoded.array();
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      require(hasMore(), "ends inside a number");
      byte next = buffer[position++];
      require(shift < 63 || next == 1, "holds a number over 64 bits");
      require(shift == 0 || next != 0, "holds a padded number");
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** Reads how many bytes or items follow. Each takes a byte at least, which bounds allocation. */
  public int count() {
    long count = number();
    require(count >= 0 && count <= buffer.length - position, "is shorter than it claims");
    return (int) count;
  }

  public boolean flag() {
    long value = number();
    require(value == 0 || value == 1, "holds a flag that is neither 0 nor 1");
    return value == 1;
  }

  public Bytes bytes() {
    return raw(count());
  }

  public @Nullable Bytes optionalBytes() {
    return flag() ? bytes() : null;
  }

  public String text() {
    Bytes bytes = bytes();
    String text = bytes.text();
    boolean ascii = text.length() == bytes.size() && text.indexOf('\uFFFD') < 0;
    require(ascii || Bytes.of(text).equals(bytes), "holds text that is not well formed");
    return text;
  }

  public Hash hash() {
    return new Hash(raw(Hash.SIZE));
  }

  public boolean hasMore() {
    return position < buffer.length;
  }

  public void expectEnd() {
    require(!hasMore(), "has bytes after its end");
  }

  private Bytes raw(int size) {
    require(size <= buffer.length - position, "is shorter than it claims");
    position += size;
    return Bytes.wrap(Arrays.copyOfRange(buffer, position - size, position));
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new BadInput("an encoded record " + fault);
    }
  }
}
