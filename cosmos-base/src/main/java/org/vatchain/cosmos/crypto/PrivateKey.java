package org.vatchain.cosmos.crypto;

import fr.acinq.secp256k1.Secp256k1;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** A secp256k1 private key. It signs deterministically, and never prints itself. */
public final class PrivateKey {
  private final byte[] secret;
  private final PublicKey publicKey;

  /** Takes the 32 bytes of a key. */
  public PrivateKey(byte[] secret) {
    Secp256k1 curve = Secp256k1.get();
    if (secret.length != 32 || !curve.secKeyVerify(secret)) {
      throw new BadInput("these bytes are not a secp256k1 private key");
    }
    this.secret = secret.clone();
    this.publicKey = new PublicKey(Bytes.wrap(curve.pubKeyCompress(curve.pubkeyCreate(secret))));
  }

  public PublicKey publicKey() {
    return publicKey;
  }

  public Address address() {
    return publicKey.address();
  }

  /** Signs the SHA-256 of the message, giving R and then a low S. */
  public byte[] sign(byte[] message) {
    return Secp256k1.get().sign(Hash.of(message).bytes().array(), secret);
  }
}
