package org.vatchain.app.golden;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.PrivateKey;

/** Signs for the golden chain's three accounts, and counts their sequences. */
final class Signers {
  private final Multiset<PrivateKey> signed = HashMultiset.create();

  ByteString sign(PrivateKey key, Message... messages) {
    return TestChain.sign(key, signed.add(key, 1), messages);
  }

  ByteString call(PrivateKey key, String vat, String method, String args, String funds) {
    return sign(
        key,
        TestChain.call(key, method, args)
            .setVat(vat)
            .addAllFunds(Coins.parse(funds).toProto())
            .build());
  }

  ByteString call(PrivateKey key, String vat, String method, String args) {
    return call(key, vat, method, args, "");
  }
}
