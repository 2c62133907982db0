package org.vatchain.client.grpc;

import com.google.protobuf.Message;
import java.util.List;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** Signs and sends one account's transactions, in order, and follows them. Not thread-safe. */
public final class TxSender {
  private final TxCourier courier;
  private final TxPricer pricer;
  private final TxSigner signer;
  private long nextSequence;

  public TxSender(NodeClient node, PrivateKey key, TxTerms terms) {
    courier = new TxCourier(node, terms);
    pricer = new TxPricer(node, terms);
    BaseAccount account = node.cosmos().account(key.address());
    signer = new TxSigner(key, pricer.chainId(), account.getAccountNumber());
    nextSequence = account.getSequence();
  }

  public Address address() {
    return signer.key().address();
  }

  /** Gets a transaction into the node's mempool, and returns its hash. */
  public String broadcast(Message... messages) {
    TxBody body = TxSigner.body(List.of(messages), courier.terms().memo());
    return TxPricer.withSequence(
        nextSequence,
        sequence -> {
          nextSequence = sequence;
          Fee fee = pricer.feeOf(List.of(messages), trial -> signer.sign(body, sequence, trial));
          String hash = courier.broadcast(signer.sign(body, sequence, fee));
          nextSequence++;
          return hash;
        });
  }

  /** Sends a transaction and waits until it has succeeded in a block. */
  public TxResponse commit(Message... messages) {
    return courier.committed(broadcast(messages));
  }

  /** Waits for the kernel to settle the action that a committed transaction queued. */
  public QueryOutcomeResponse outcomeOf(TxResponse committed) {
    return courier.outcomeOf(committed);
  }
}
