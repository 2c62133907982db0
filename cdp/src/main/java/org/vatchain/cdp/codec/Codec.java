package org.vatchain.cdp.codec;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;

/**
 * The canonical encoding of one type.
 *
 * @param <T> the type
 */
public interface Codec<T extends @Nullable Object> {
  /**
   * Derives the encoding from the type's declaration, which therefore is the format.
   *
   * <ul>
   *   <li>A record is its components, in order. One marked {@code @Nullable} has a flag before it.
   *   <li>A sealed type is its variant's {@link Tag}, then the variant.
   *   <li>A {@code List} is its size, then its items. An enum constant is its name.
   *   <li>A {@code BigInteger} is the bytes of its shortest two's complement, high byte first.
   *   <li>{@code long}, {@code int}, {@code boolean}, {@code String}, {@link Bytes} and {@link
   *       Hash} are as {@link Encoder} writes them.
   * </ul>
   */
  static <T> Codec<T> of(Class<T> type) {
    return DerivedCodecs.of(type);
  }

  void write(Encoder out, T value);

  T read(Decoder in);

  default Bytes encode(T value) {
    Encoder out = new Encoder();
    write(out, value);
    return out.toBytes();
  }

  /**
   * Reads what this node encoded. A failure is {@link Damage}, so that no caller can take it for a
   * user's mistake and put a refusal in state.
   */
  default T decode(Bytes encoded) {
    try {
      return decodeUntrusted(encoded);
    } catch (BadInput e) {
      throw new Damage("this node's data", e);
    }
  }

  /** Reads what a user or a peer sent. A failure is {@link BadInput}. */
  default T decodeUntrusted(Bytes encoded) {
    Decoder in = new Decoder(encoded);
    T value = read(in);
    in.expectEnd();
    return value;
  }
}
