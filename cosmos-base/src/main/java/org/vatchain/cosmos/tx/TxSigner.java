package org.vatchain.cosmos.tx;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.SignDoc;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;
import org.vatchain.proto.tx.TxRawOrBuilder;

/** Makes the bytes of a transaction with one signer, in SIGN_MODE_DIRECT. */
public record TxSigner(PrivateKey key, String chainId, long accountNumber) {
  /** A body that holds these messages. */
  public static TxBody body(List<? extends Message> messages, String memo) {
    TxBody.Builder body = TxBody.newBuilder().setMemo(memo);
    messages.forEach(message -> body.addMessages(Any.pack(message, "/")));
    return body.build();
  }

  public static Fee fee(long gasLimit, Coins amount) {
    return Fee.newBuilder().setGasLimit(gasLimit).addAllAmount(amount.toProto()).build();
  }

  /** What SIGN_MODE_DIRECT signs of a transaction, which is all but its signatures. */
  public static byte[] directDocument(TxRawOrBuilder tx, String chainId, long accountNumber) {
    return SignDoc.newBuilder()
        .setBodyBytes(tx.getBodyBytes())
        .setAuthInfoBytes(tx.getAuthInfoBytes())
        .setChainId(chainId)
        .setAccountNumber(accountNumber)
        .build()
        .toByteArray();
  }

  /** For a simulation, any fee will do. */
  public ByteString sign(TxBody body, long sequence, Fee fee) {
    AuthInfo.Builder authInfo = AuthInfo.newBuilder().setFee(fee);
    authInfo
        .addSignerInfosBuilder()
        .setPublicKey(key.publicKey().toAny())
        .setModeInfo(TxDraft.single(SignMode.SIGN_MODE_DIRECT))
        .setSequence(sequence);
    TxRaw.Builder tx =
        TxRaw.newBuilder()
            .setBodyBytes(body.toByteString())
            .setAuthInfoBytes(authInfo.build().toByteString());
    byte[] signature = key.sign(directDocument(tx, chainId, accountNumber));
    return tx.addSignatures(ByteString.copyFrom(signature)).build().toByteString();
  }
}
