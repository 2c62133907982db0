package org.vatchain.cosmos.crypto;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.proto.multisig.LegacyAminoPubKey;
import org.vatchain.proto.secp256k1.PubKey;

/** What an account signs with: one key, or some of several. */
public sealed interface AccountKey permits PublicKey, MultisigKey {
  Address address();

  /** The key as a transaction or an account holds it. */
  Any toAny();

  /** The single keys that it consists of. */
  List<PublicKey> members();

  /** Anything else is {@link BadInput}. */
  static AccountKey of(Any packed) {
    if (!packed.getTypeUrl().equals(MultisigKey.URL)) {
      return single(packed);
    }
    LegacyAminoPubKey shared = unpack(packed, LegacyAminoPubKey.class);
    return new MultisigKey(
        shared.getThreshold(),
        shared.getPublicKeysList().stream().map(AccountKey::single).toList());
  }

  private static PublicKey single(Any packed) {
    return new PublicKey(Bytes.wrap(unpack(packed, PubKey.class).getKey().toByteArray()));
  }

  private static <M extends Message> M unpack(Any packed, Class<M> type) {
    try {
      return packed.unpack(type);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("a key is a secp256k1 key, or a multisig of those", e);
    }
  }
}
