package org.vatchain.client.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;

/**
 * A secret under a passphrase, as base64 of: salt (16 bytes), nonce (12), AES-256-GCM ciphertext.
 * The AES key is Argon2id of the passphrase, with 64 MiB and three passes.
 */
final class SealedKey {
  private static final int SALT_BYTES = 16;
  private static final int NONCE_BYTES = 12;
  private static final int HEADER_BYTES = SALT_BYTES + NONCE_BYTES;
  private static final int TAG_BYTES = 16;

  private SealedKey() {}

  static String seal(byte[] secret, String passphrase) {
    byte[] header = new byte[HEADER_BYTES];
    new SecureRandom().nextBytes(header);
    try {
      byte[] ciphertext = cipher(Cipher.ENCRYPT_MODE, header, passphrase).doFinal(secret);
      return Base64.getEncoder().encodeToString(Bytes.concat(header, ciphertext));
    } catch (GeneralSecurityException e) {
      throw new LocalFault("cannot encrypt the key", e);
    }
  }

  static byte[] open(String sealed, String passphrase) {
    try {
      byte[] bytes = Base64.getDecoder().decode(sealed);
      if (bytes.length < HEADER_BYTES + TAG_BYTES) {
        throw new BadInput("the encrypted key is cut short");
      }
      return cipher(Cipher.DECRYPT_MODE, bytes, passphrase)
          .doFinal(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES);
    } catch (IllegalArgumentException e) {
      throw new BadInput("the encrypted key is not base64", e);
    } catch (AEADBadTagException e) {
      throw new BadInput("wrong passphrase", e);
    } catch (GeneralSecurityException e) {
      throw new LocalFault("cannot decrypt the key", e);
    }
  }

  private static Cipher cipher(int mode, byte[] header, String passphrase)
      throws GeneralSecurityException {
    Argon2BytesGenerator argon2 = new Argon2BytesGenerator();
    argon2.init(
        new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
            .withSalt(Arrays.copyOf(header, SALT_BYTES))
            .withMemoryAsKB(64 << 10)
            .withIterations(3)
            .build());
    byte[] key = new byte[32];
    // Keyboards differ in how they compose an accented letter.
    argon2.generateBytes(
        Normalizer.normalize(passphrase, Normalizer.Form.NFC).getBytes(UTF_8), key);

    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(key, "AES"),
        new GCMParameterSpec(TAG_BYTES * Byte.SIZE, header, SALT_BYTES, NONCE_BYTES));
    return cipher;
  }
}
