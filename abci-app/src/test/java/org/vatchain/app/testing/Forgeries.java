package org.vatchain.app.testing;

import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.google.common.base.Splitter;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.List;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.TxRaw;

/** Transactions that anyone can make: they name the authority, and have no valid signature. */
public final class Forgeries {
  private Forgeries() {}

  /** The message, with this signer in its place. */
  public static Message naming(Address signer, MessageType<?> type, Message.Builder message) {
    return naming(signer, type.signerKind(), type.signerField(), message);
  }

  private static Message naming(Address signer, String kind, String path, Message.Builder message) {
    List<String> names = Splitter.on('.').limit(2).splitToList(path);
    FieldDescriptor field = message.getDescriptorForType().findFieldByName(names.get(0));
    if (field.isRepeated()) {
      Message item = naming(signer, kind, names.get(1), message.newBuilderForField(field));
      return message.setField(field, List.of(item)).build();
    }
    boolean raw = field.getType() == FieldDescriptor.Type.BYTES;
    return message.setField(field, raw ? signer.toByteString() : signer.toString(kind)).build();
  }

  public static ByteString of(List<? extends Message> messages) {
    return withBody(TxSigner.body(messages, "").toByteString());
  }

  /** It claims the amino mode, whose sign document is the dearer one to build. */
  public static ByteString withBody(ByteString body) {
    AuthInfo.Builder authInfo = AuthInfo.newBuilder();
    authInfo.getFeeBuilder().setGasLimit(TestChain.GAS).addAllAmount(TestChain.FEE.toProto());
    authInfo
        .addSignerInfosBuilder()
        .setPublicKey(AUTHORITY.publicKey().toAny())
        .getModeInfoBuilder()
        .getSingleBuilder()
        .setMode(SignMode.SIGN_MODE_LEGACY_AMINO_JSON);
    return TxRaw.newBuilder()
        .setBodyBytes(body)
        .setAuthInfoBytes(authInfo.build().toByteString())
        .addSignatures(ByteString.copyFrom(new byte[64]))
        .build()
        .toByteString();
  }

  /** The same few bytes, as often as they fit. */
  public static ByteString repeated(String hex, int bytesMax) {
    return ByteString.fromHex(hex.repeat(2 * bytesMax / hex.length()));
  }
}
