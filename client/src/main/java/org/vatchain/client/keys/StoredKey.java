package org.vatchain.client.keys;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.PrivateKey;

/**
 * A key as the keyring and an export hold it, in JSON.
 *
 * @param secret the private key: in hex or, if {@code encrypted}, as a {@link SealedKey}
 */
public record StoredKey(int version, String address, boolean encrypted, String secret) {
  private static final int VERSION = 1;

  public static StoredKey plain(Bytes key) {
    return new StoredKey(VERSION, addressOf(key), false, key.hex());
  }

  public static StoredKey encrypted(Bytes key, String passphrase) {
    return new StoredKey(VERSION, addressOf(key), true, SealedKey.seal(key.array(), passphrase));
  }

  public static StoredKey read(Path file) {
    int version = HomeFiles.readJson(file, JsonNode.class).path("version").asInt();
    if (version > VERSION) {
      throw new BadInput(file + " has key format " + version + ", which needs a newer vatd");
    }
    return HomeFiles.readJson(file, StoredKey.class);
  }

  /** Reads a private key written as 64 hex digits. An error never quotes it. */
  public static Bytes parseHex(String text) {
    String digits = text.strip().replaceFirst("^0[xX]", "");
    if (!digits.matches("\\p{XDigit}{64}")) {
      throw new BadInput("a private key is 64 hex digits");
    }
    return Bytes.wrap(HexFormat.of().parseHex(digits));
  }

  /** The private key's 32 bytes. The passphrase is asked for only if there is one. */
  public Bytes unlock(Supplier<String> passphrase) {
    Bytes key = encrypted ? Bytes.wrap(SealedKey.open(secret, passphrase.get())) : parseHex(secret);
    if (!addressOf(key).equals(address)) {
      throw new BadInput("the key's file is damaged: the key is not that of " + address);
    }
    return key;
  }

  @Override
  public String toString() {
    return "the key of " + address;
  }

  private static String addressOf(Bytes key) {
    return new PrivateKey(key.array()).address().toString();
  }
}
