package org.vatchain.cosmos.tx;

import com.google.protobuf.Message;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.Tx;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;

/** A transaction as it arrived: decoded, or refused for the way that it is written. */
public sealed interface Transaction {
  int BYTES_MAX = 2 << 20;

  /** The gas that one may use, whatever it asks for. The largest bundle's last chunk uses 240M. */
  long GAS_MAX = 300_000_000;

  /** Bytes that are not a transaction. */
  record Malformed(SdkError refusal) implements Transaction {}

  /** What a block's proposer has added. */
  record Proposed(ProposerMessage<?> kind, Message message) implements Transaction {
    public Tx toProto() {
      return ProposerMessage.envelope(message);
    }
  }

  /** One message, with the address that must have signed it. */
  record Signed(String module, MessageType<?> type, Message message, Address signer) {}

  /**
   * A well-formed transaction.
   *
   * @param nested the messages that lie inside those, at any depth, and that they may dispatch
   * @param signers those of the messages, in order and once each, and then the fee's payer
   * @param hasUnknownFields whether its body has fields that a newer client may add
   */
  record Decoded(
      TxRules rules,
      Hash hash,
      int size,
      TxRaw raw,
      TxBody body,
      AuthInfo authInfo,
      List<Signed> messages,
      List<Signed> nested,
      List<Address> signers,
      Address payer,
      boolean hasUnknownFields)
      implements Transaction {

    /** Every message that it could run. A check before the messages must look at them all. */
    public Stream<Signed> allMessages() {
      return Stream.concat(messages.stream(), nested.stream());
    }

    /** Anyone can name any signer in a message within another, so a privilege needs this. */
    public boolean hasSignatureFor(Signed message) {
      return signers.contains(message.signer());
    }

    public long gasWanted() {
      return authInfo.getFee().getGasLimit();
    }

    /** The most gas that it can use in a block. */
    public long gasLimit() {
      return Math.min(gasWanted(), GAS_MAX);
    }

    /** Whether its fee has at least this positive amount of one denomination. */
    public boolean offers(String denom, BigInteger amount) {
      return feeIn(denom).compareTo(amount) >= 0;
    }

    public BigInteger feeIn(String denom) {
      return authInfo.getFee().getAmountList().stream()
          .filter(coin -> coin.getDenom().equals(denom))
          .map(coin -> new BigInteger(coin.getAmount()))
          .reduce(BigInteger.ZERO, BigInteger::max);
    }

    public String feeText() {
      return Coins.written(authInfo.getFee().getAmountList());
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
