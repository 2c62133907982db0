package org.vatchain.cosmos.tx;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import java.util.function.BiConsumer;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.Tx;

/**
 * A kind of message that a block's proposer adds, and nobody signs. It lies alone in a transaction
 * that clients can decode, and that no mempool takes. Any proposer may lie, so the handler must
 * leave it only harmless choices, and must refuse before it changes anything.
 *
 * @param <M> the message
 */
public record ProposerMessage<M extends Message>(M prototype, BiConsumer<M, Context> handler) {
  /** The one encoding of such a transaction. */
  public static ByteString encode(Message message) {
    return envelope(message).toByteString();
  }

  /** A {@link Tx} with no signatures has the encoding of its {@link TxRaw}. */
  static Tx envelope(Message message) {
    return Tx.newBuilder()
        .setBody(TxSigner.body(List.of(message), ""))
        .setAuthInfo(AuthInfo.newBuilder().setFee(Fee.getDefaultInstance()))
        .build();
  }

  @SuppressWarnings("unchecked") // It was parsed by this prototype.
  void run(Message message, Context context) {
    handler.accept((M) message, context);
  }
}
