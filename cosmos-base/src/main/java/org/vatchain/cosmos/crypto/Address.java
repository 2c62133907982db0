package org.vatchain.cosmos.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitcoinj.base.Bech32;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;

/**
 * An account's address. It is written in Bech32, under the chain's prefix, as {@code agoric1…}.
 *
 * <p>A process serves one chain, and so has one prefix, as in the Cosmos SDK. It is adopted from
 * the chain's state or genesis, and a block stops the node if it finds another in force.
 */
public record Address(Bytes bytes) {
  public static final String DEFAULT_PREFIX = "agoric";

  private static final Pattern PREFIX_SYNTAX = Pattern.compile("[a-z][a-z0-9]{0,19}");

  private static volatile String prefix = DEFAULT_PREFIX;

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

  public static String prefix() {
    return prefix;
  }

  /** From now on this process writes and reads addresses under this prefix. */
  public static void adoptPrefix(String chainsPrefix) {
    prefix = checkPrefix(chainsPrefix);
  }

  @CanIgnoreReturnValue
  public static String checkPrefix(String text) {
    if (!PREFIX_SYNTAX.matcher(text).matches()) {
      throw new BadInput(
          Text.quote(text) + " is not a prefix: 1 to 20 small letters or digits, a letter first");
    }
    return text;
  }

  public static Address parse(String text) {
    return parse(text, "");
  }

  /** Reads an address of a kind, such as "valoper", which follows the chain's prefix. */
  public static Address parse(String text, String kind) {
    return parseUnder(prefix + kind, text);
  }

  /** Reads an address that has this whole prefix, whichever the chain's is. */
  public static Address parseUnder(String expected, String text) {
    if (text.isBlank()) {
      throw new BadInput("empty address string is not allowed");
    }
    String lower = text.length() > CHARS_MAX ? "" : Ascii.toLowerCase(text);
    Matcher parts = PARTS.matcher(lower);
    if (parts.matches() && (text.equals(lower) || text.equals(Ascii.toUpperCase(lower)))) {
      // The library reads only Bitcoin's 90 characters, but writes any, which checks the checksum.
      String given = parts.group(1);
      byte[] bytes = bytesOf(parts.group(2));
      if (bech32(given, bytes).equals(lower)) {
        if (!given.equals(expected)) {
          throw new BadInput("invalid Bech32 prefix; expected " + expected + ", got " + given);
        }
        return new Address(Bytes.wrap(bytes));
      } else if (Bech32.encodeBytes(Bech32.Encoding.BECH32M, given, bytes).equals(lower)) {
        throw new BadInput("decoding bech32 failed: " + Text.quote(text) + " is Bech32m");
      }
    }
    throw new BadInput("decoding bech32 failed: " + Text.quote(text) + " is not an address");
  }

  public static Address of(ByteString raw) {
    return new Address(Bytes.wrap(raw.toByteArray()));
  }

  /** An address that has no key, derived from a name as the SDK does for a module. */
  public static Address ofModule(String name) {
    return hashOf(name.getBytes(UTF_8));
  }

  /** The first 20 bytes of a SHA-256, which is how all but secp256k1 keys get their addresses. */
  public static Address hashOf(byte[] preimage) {
    return new Address(Bytes.wrap(Arrays.copyOf(Hash.of(preimage).bytes().array(), 20)));
  }

  /** How the address of a validator's consensus key is written. */
  public static String consensusText(byte[] address) {
    return bech32(prefix + "valcons", address);
  }

  /** Any bytes in Bech32, under another prefix. */
  public static String bech32(String prefix, byte[] bytes) {
    return Bech32.encodeBytes(Bech32.Encoding.BECH32, prefix, bytes);
  }

  /** Reads the address at the start of a store's id, as {@link #lengthPrefixed} wrote it. */
  public static Address atStartOf(Bytes id) {
    byte[] all = id.array();
    return new Address(Bytes.wrap(Arrays.copyOfRange(all, 1, 1 + Byte.toUnsignedInt(all[0]))));
  }

  /** The bytes behind their length, so that more can follow them in a store's id. */
  public Bytes lengthPrefixed() {
    return Bytes.wrap(new byte[] {(byte) bytes.size()}).concat(bytes);
  }

  /** As the messages that do not write it in Bech32 hold it. */
  public ByteString toByteString() {
    return ByteString.copyFrom(bytes.array());
  }

  /** As an address of a kind, such as "valoper". */
  public String toString(String kind) {
    return bech32(prefix + kind, bytes.array());
  }

  @Override
  public String toString() {
    return toString("");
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
