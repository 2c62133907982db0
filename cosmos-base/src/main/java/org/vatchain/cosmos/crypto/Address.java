package org.vatchain.cosmos.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.bitcoinj.base.Bech32;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;

/** An account's address. It is written in Bech32, as {@code agoric1…}. */
public record Address(Bytes bytes) {
  public static final String PREFIX = "agoric";

  /** The most that fit in Bech32's 90 characters. A key's address has 20. */
  private static final int BYTES_MAX = 48;

  public Address {
    if (bytes.size() == 0 || bytes.size() > BYTES_MAX) {
      throw new BadInput("an address has 1 to " + BYTES_MAX + " bytes, not " + bytes.size());
    }
  }

  public static Address parse(String text) {
    if (text.isBlank()) {
      throw new BadInput("empty address string is not allowed");
    }
    try {
      Bech32.Bech32Data decoded = Bech32.decode(text);
      if (decoded.encoding != Bech32.Encoding.BECH32) {
        throw new BadInput("decoding bech32 failed: " + Text.quote(text) + " is Bech32m");
      } else if (!decoded.hrp.equals(PREFIX)) {
        throw new BadInput("invalid Bech32 prefix; expected " + PREFIX + ", got " + decoded.hrp);
      }
      return new Address(Bytes.wrap(decoded.decode5to8()));
    } catch (IllegalArgumentException e) {
      throw new BadInput("decoding bech32 failed: " + Text.quote(text) + " is not an address", e);
    }
  }

  /** An address that has no key, derived from a name as the SDK does for a module. */
  public static Address ofModule(String name) {
    return new Address(
        Bytes.wrap(Arrays.copyOf(Hash.of(name.getBytes(UTF_8)).bytes().array(), 20)));
  }

  /** Any bytes in Bech32, under another prefix. */
  public static String bech32(String prefix, byte[] bytes) {
    return Bech32.encodeBytes(Bech32.Encoding.BECH32, prefix, bytes);
  }

  @Override
  public String toString() {
    return bech32(PREFIX, bytes.array());
  }
}
