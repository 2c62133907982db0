package org.vatchain.cosmos.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitcoinj.base.Bech32;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;

/** An account's address. It is written in Bech32, as {@code agoric1…}. */
public record Address(Bytes bytes) {
  public static final String PREFIX = "agoric";

  /** As in the SDK. A key's address has 20. */
  private static final int BYTES_MAX = 255;

  private static final int CHARS_MAX = 1023;
  private static final String DIGITS = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";

  /** A prefix, the digits of the bytes, and those of the checksum. */
  private static final Pattern PARTS =
      Pattern.compile("([!-~]{1,83})1([" + DIGITS + "]*)[" + DIGITS + "]{6}");

  public Address {
    if (bytes.size() == 0 || bytes.size() > BYTES_MAX) {
      throw new BadInput("an address has 1 to " + BYTES_MAX + " bytes, not " + bytes.size());
    }
  }

  public static Address parse(String text) {
    if (text.isBlank()) {
      throw new BadInput("empty address string is not allowed");
    }
    String lower = text.length() > CHARS_MAX ? "" : Ascii.toLowerCase(text);
    Matcher parts = PARTS.matcher(lower);
    if (parts.matches() && (text.equals(lower) || text.equals(Ascii.toUpperCase(lower)))) {
      // The library reads only Bitcoin's 90 characters, but writes any, which checks the checksum.
      String prefix = parts.group(1);
      byte[] bytes = bytesOf(parts.group(2));
      if (bech32(prefix, bytes).equals(lower)) {
        if (!prefix.equals(PREFIX)) {
          throw new BadInput("invalid Bech32 prefix; expected " + PREFIX + ", got " + prefix);
        }
        return new Address(Bytes.wrap(bytes));
      } else if (Bech32.encodeBytes(Bech32.Encoding.BECH32M, prefix, bytes).equals(lower)) {
        throw new BadInput("decoding bech32 failed: " + Text.quote(text) + " is Bech32m");
      }
    }
    throw new BadInput("decoding bech32 failed: " + Text.quote(text) + " is not an address");
  }

  /** An address that has no key, derived from a name as the SDK does for a module. */
  public static Address ofModule(String name) {
    return new Address(
        Bytes.wrap(Arrays.copyOf(Hash.of(name.getBytes(UTF_8)).bytes().array(), 20)));
  }

  /** How the address of a validator's consensus key is written. */
  public static String consensusText(byte[] address) {
    return bech32(PREFIX + "valcons", address);
  }

  /** Any bytes in Bech32, under another prefix. */
  public static String bech32(String prefix, byte[] bytes) {
    return Bech32.encodeBytes(Bech32.Encoding.BECH32, prefix, bytes);
  }

  @Override
  public String toString() {
    return bech32(PREFIX, bytes.array());
  }

  /** Each digit has five bits. Those that fill no byte are padding. */
  private static byte[] bytesOf(String digits) {
    byte[] bytes = new byte[digits.length() * 5 / 8];
    for (int bit = 0; bit < bytes.length * 8; bit++) {
      int value = (DIGITS.indexOf(digits.charAt(bit / 5)) >> (4 - bit % 5)) & 1;
      bytes[bit / 8] = (byte) ((bytes[bit / 8] << 1) | value);
    }
    return bytes;
  }
}
