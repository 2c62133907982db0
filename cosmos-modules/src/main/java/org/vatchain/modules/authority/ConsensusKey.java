package org.vatchain.modules.authority;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.Base64;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.ed25519.PubKey;

/** The ed25519 key with which a validator votes. */
public record ConsensusKey(Bytes bytes) {
  /** Follows the chain's prefix in the Bech32 of its {@link #address}. */
  public static final String KIND = "valcons";

  public ConsensusKey {
    if (bytes.size() != Ed25519.PUBLIC_KEY_SIZE) {
      throw new BadInput("an ed25519 key has 32 bytes, not " + bytes.size());
    }
  }

  public static ConsensusKey of(ByteString bytes) {
    return new ConsensusKey(Bytes.wrap(bytes.toByteArray()));
  }

  static ConsensusKey parse(String base64) {
    if (!base64.matches("[A-Za-z0-9+/]{43}=")) {
      throw new BadInput(Text.quote(base64) + " is not 32 bytes in base64");
    }
    return new ConsensusKey(Bytes.wrap(Base64.getDecoder().decode(base64)));
  }

  public static ConsensusKey fromAny(Any packed) {
    try {
      return of(packed.unpack(PubKey.class).getKey());
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput(Text.quote(packed.getTypeUrl()) + " is not an ed25519 key", e);
    }
  }

  public Any toAny() {
    return Any.pack(PubKey.newBuilder().setKey(ByteString.copyFrom(bytes.array())).build(), "/");
  }

  /** How blocks name the validator. */
  public Address address() {
    return Address.hashOf(bytes.array());
  }

  boolean signed(byte[] message, ByteString signature) {
    return signature.size() == Ed25519.SIGNATURE_SIZE
        && Ed25519.verify(signature.toByteArray(), 0, bytes.array(), 0, message, 0, message.length);
  }
}
