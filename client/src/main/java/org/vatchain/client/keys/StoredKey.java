package org.vatchain.client.keys;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;

/**
 * A key as the keyring and an export hold it, in JSON.
 *
 * @param address under the default prefix, whichever chain it is used on
 * @param secret the private key: in hex or, if {@code encrypted}, as a {@link SealedKey}. For a key
 *     that only others can sign with, it is the public one, as an {@code Any} in base64
 */
public record StoredKey(int version, String address, boolean encrypted, String secret) {
  private static final int VERSION = 1;

  /** That of a key which has no private half here. */
  private static final int PUBLIC_VERSION = 2;

  public static StoredKey publicOnly(AccountKey key) {
    String packed = Base64.getEncoder().encodeToString(key.toAny().toByteArray());
    return new StoredKey(PUBLIC_VERSION, written(key.address()), false, packed);
  }

  public static StoredKey plain(Bytes key) {
    return new StoredKey(VERSION, addressOf(key), false, key.hex());
  }

  public static StoredKey encrypted(Bytes key, String passphrase) {
    return new StoredKey(VERSION, addressOf(key), true, SealedKey.seal(key.array(), passphrase));
  }

  public static StoredKey read(Path file) {
    return HomeFiles.readVersioned(file, StoredKey.class, PUBLIC_VERSION);
  }

  /** Reads a private key written as 64 hex digits. An error never quotes it. */
  public static Bytes parseHex(String text) {
    String digits = text.strip().replaceFirst("^0[xX]", "");
    if (!digits.matches("\\p{XDigit}{64}")) {
      throw new BadInput("a private key is 64 hex digits");
    }
    return Bytes.wrap(HexFormat.of().parseHex(digits));
  }

  public Address account() {
    return Address.parseUnder(Address.DEFAULT_PREFIX, address);
  }

  public boolean canSign() {
    return version != PUBLIC_VERSION;
  }

  /** The passphrase is asked for only if there is one. */
  public AccountKey publicKey(Supplier<String> passphrase) {
    if (canSign()) {
      return new PrivateKey(unlock(passphrase).array()).publicKey();
    }
    try {
      AccountKey key = AccountKey.of(Any.parseFrom(Base64.getDecoder().decode(secret)));
      requireOwn(key.address());
      return key;
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new BadInput("the key's file is damaged: it holds no key", e);
    }
  }

  /** The private key's 32 bytes. The passphrase is asked for only if there is one. */
  public Bytes unlock(Supplier<String> passphrase) {
    if (!canSign()) {
      throw new BadInput(
          "only the public key of "
              + account()
              + " is here; give --generate-only, and have its holders sign");
    }
    Bytes key = encrypted ? Bytes.wrap(SealedKey.open(secret, passphrase.get())) : parseHex(secret);
    requireOwn(new PrivateKey(key.array()).address());
    return key;
  }

  @Override
  public String toString() {
    return "the key of " + account();
  }

  private void requireOwn(Address derived) {
    if (!derived.equals(account())) {
      throw new BadInput("the key's file is damaged: the key is not that of " + account());
    }
  }

  private static String addressOf(Bytes key) {
    return written(new PrivateKey(key.array()).address());
  }

  private static String written(Address address) {
    return Address.bech32(Address.DEFAULT_PREFIX, address.bytes().array());
  }
}
