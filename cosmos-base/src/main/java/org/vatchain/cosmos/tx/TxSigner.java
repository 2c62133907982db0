package org.vatchain.cosmos.tx;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.ModeInfo;
import org.vatchain.proto.tx.SignDoc;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.SignerInfo;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;

/** Makes the bytes of a transaction with one signer, in SIGN_MODE_DIRECT. */
public record TxSigner(PrivateKey key, String chainId, long accountNumber) {
  /** A body that holds these messages. */
  public static TxBody body(List<? extends Message> messages, String memo) {
    TxBody.Builder body = TxBody.newBuilder().setMemo(memo);
    messages.forEach(message -> body.addMessages(Any.pack(message, "/")));
    return body.build();
  }

  /** Signs a body. For a simulation, any gas limit and fee will do. */
  public ByteString sign(TxBody body, long sequence, long gasLimit, Coins fee) {
    return sign(
        body, sequence, Fee.newBuilder().setGasLimit(gasLimit).addAllAmount(fee.toProto()).build());
  }

  public ByteString sign(TxBody body, long sequence, Fee fee) {
    ModeInfo.Single.Builder direct =
        ModeInfo.Single.newBuilder().setMode(SignMode.SIGN_MODE_DIRECT);
    AuthInfo authInfo =
        AuthInfo.newBuilder()
            .addSignerInfos(
                SignerInfo.newBuilder()
                    .setPublicKey(key.publicKey().toAny())
                    .setModeInfo(ModeInfo.newBuilder().setSingle(direct))
                    .setSequence(sequence))
            .setFee(fee)
            .build();
    SignDoc doc =
        SignDoc.newBuilder()
            .setBodyBytes(body.toByteString())
            .setAuthInfoBytes(authInfo.toByteString())
            .setChainId(chainId)
            .setAccountNumber(accountNumber)
            .build();
    return TxRaw.newBuilder()
        .setBodyBytes(doc.getBodyBytes())
        .setAuthInfoBytes(doc.getAuthInfoBytes())
        .addSignatures(ByteString.copyFrom(key.sign(doc.toByteArray())))
        .build()
        .toByteString();
  }
}
