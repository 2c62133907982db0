package org.vatchain.app.tx;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.proto.tx.AuthInfo;
import org.vatchain.app.proto.tx.Tx;
import org.vatchain.app.proto.tx.TxBody;
import org.vatchain.app.proto.tx.TxRaw;
import org.vatchain.app.sdk.Refusal;
import org.vatchain.cdp.Hash;

/** A transaction as it arrived: decoded, or refused for the way that it is written. */
public sealed interface Transaction {
  int BYTES_MAX = 2 << 20;

  /** Decodes any bytes at all. It reads no state, so a block's can be decoded in parallel. */
  static Transaction decode(ByteString bytes) {
    try {
      return new TxDecoder().decode(bytes);
    } catch (Refusal refusal) {
      return new Malformed(refusal);
    }
  }

  /** Bytes that are not a transaction. */
  record Malformed(Refusal refusal) implements Transaction {}

  /** One message, with the address that must have signed it. */
  record Signed(MessageType<?> type, Message message, Address signer) {}

  /**
   * A well-formed transaction.
   *
   * @param signers those of the messages, in order and once each, and then the fee's payer
   * @param hasUnknownFields whether its body has fields that a newer client may add
   */
  record Decoded(
      Hash hash,
      int size,
      TxRaw raw,
      TxBody body,
      AuthInfo authInfo,
      List<Signed> messages,
      List<Address> signers,
      Address payer,
      boolean hasUnknownFields)
      implements Transaction {

    /** How many messages give the kernel work. */
    public long actionCount() {
      return messages.stream().filter(each -> each.type().queuesAction()).count();
    }

    /** How much room it needs in the inbound queue. The authority can act when that is full. */
    public long queueRoom(Address authority) {
      return messages.stream()
          .filter(each -> each.type().queuesAction() && !each.signer().equals(authority))
          .count();
    }

    public Tx toProto() {
      return Tx.newBuilder()
          .setBody(body)
          .setAuthInfo(authInfo)
          .addAllSignatures(raw.getSignaturesList())
          .build();
    }
  }
}
