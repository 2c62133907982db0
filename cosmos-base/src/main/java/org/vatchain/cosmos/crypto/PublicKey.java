package org.vatchain.cosmos.crypto;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import fr.acinq.secp256k1.Secp256k1;
import fr.acinq.secp256k1.Secp256k1Exception;
import java.math.BigInteger;
import java.util.List;
import org.bitcoinj.crypto.internal.CryptoUtils;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.proto.secp256k1.PubKey;

/** A compressed secp256k1 public key. */
public record PublicKey(Bytes bytes) implements AccountKey {
  public static final int SIZE = 33;
  public static final int SIGNATURE_SIZE = 64;

  private static final BigInteger HALF_ORDER =
      new BigInteger("7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF5D576E7357A4501DDFE92F46681B20A0", 16);

  public PublicKey {
    if (bytes.size() != SIZE) {
      throw new BadInput("a public key has " + SIZE + " bytes, not " + bytes.size());
    }
  }

  @Override
  public List<PublicKey> members() {
    return List.of(this);
  }

  @Override
  public Address address() {
    return new Address(Bytes.wrap(CryptoUtils.sha256hash160(bytes.array())));
  }

  @Override
  public Any toAny() {
    return Any.pack(PubKey.newBuilder().setKey(ByteString.copyFrom(bytes.array())).build(), "/");
  }

  /** Whether the signature, R then a low S, is this key's over the SHA-256 of the message. */
  public boolean verifies(byte[] message, byte[] signature) {
    // The library accepts a high S, with which anyone could change a transaction's hash.
    if (signature.length != SIGNATURE_SIZE
        || new BigInteger(1, signature, 32, 32).compareTo(HALF_ORDER) > 0) {
      return false;
    }
    try {
      return Secp256k1.get().verify(signature, Hash.of(message).bytes().array(), bytes.array());
    } catch (Secp256k1Exception notOnTheCurve) {
      return false;
    }
  }
}
