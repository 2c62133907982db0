package org.vatchain.cosmos.tx;

import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import java.util.Map;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.ModeInfo;
import org.vatchain.proto.tx.MultiSignature;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.Tx;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;

/** A transaction that is made in one place and signed in others, perhaps by several keys. */
public record TxDraft(TxRules rules, Tx tx) {
  /** What a signature is for, besides the transaction. */
  public record Signing(String chainId, long accountNumber, long sequence) {}

  public static TxDraft unsigned(TxRules rules, TxBody body, Fee fee) {
    return new TxDraft(
        rules,
        Tx.newBuilder().setBody(body).setAuthInfo(AuthInfo.newBuilder().setFee(fee)).build());
  }

  static ModeInfo single(SignMode mode) {
    return ModeInfo.newBuilder().setSingle(ModeInfo.Single.newBuilder().setMode(mode)).build();
  }

  /** As a node would read it if it were signed. What a node could not read is {@link BadInput}. */
  public Transaction.Decoded decoded() {
    Tx signed = tx.toBuilder().clearSignatures().addSignatures(ByteString.EMPTY).build();
    Transaction read = rules.decode(new TxDraft(rules, signed).encoded());
    if (read instanceof Transaction.Decoded decoded) {
      return decoded;
    }
    throw new BadInput(
        read instanceof Transaction.Malformed malformed
            ? malformed.refusal().log()
            : "only a block's proposer may send this");
  }

  /** What each member of a multisig signs. Unlike a direct one, it does not say who else will. */
  public byte[] aminoDocument(Signing signing) {
    return AminoJson.signDoc(decoded(), signing.chainId, signing.accountNumber, signing.sequence);
  }

  /** Adds the next signer's signature. A direct one holds only if no other is added after it. */
  public TxDraft signedBy(PrivateKey key, SignMode mode, Signing signing) {
    TxDraft named = withSigner(key.publicKey(), single(mode), signing.sequence);
    byte[] document =
        mode == SignMode.SIGN_MODE_DIRECT
            ? TxSigner.directDocument(named.raw(), signing.chainId, signing.accountNumber)
            : aminoDocument(signing);
    return named.withSignature(ByteString.copyFrom(key.sign(document)));
  }

  /** Adds a multisig's signature, from its members' of the {@link #aminoDocument}. */
  public TxDraft signedBy(MultisigKey key, Map<PublicKey, ByteString> parts, long sequence) {
    ModeInfo.Multi.Builder modes =
        ModeInfo.Multi.newBuilder().setBitarray(key.bitsOf(parts.keySet()));
    MultiSignature.Builder signature = MultiSignature.newBuilder();
    for (PublicKey member : key.members()) {
      if (parts.containsKey(member)) {
        modes.addModeInfos(single(SignMode.SIGN_MODE_LEGACY_AMINO_JSON));
        signature.addSignatures(parts.get(member));
      }
    }
    return withSigner(key, ModeInfo.newBuilder().setMulti(modes).build(), sequence)
        .withSignature(signature.build().toByteString());
  }

  /** With blanks for the signatures that a key would give, so that a simulation counts them. */
  public TxDraft forSimulation(Optional<? extends AccountKey> key, long sequence) {
    if (key.orElse(null) instanceof MultisigKey shared) {
      ByteString blank = ByteString.copyFrom(new byte[PublicKey.SIGNATURE_SIZE]);
      return signedBy(shared, Maps.toMap(shared.members(), member -> blank), sequence);
    }
    Tx.Builder next = tx.toBuilder().addSignatures(ByteString.EMPTY);
    next.getAuthInfoBuilder().addSignerInfosBuilder().setSequence(sequence);
    return new TxDraft(rules, next.build());
  }

  public ByteString encoded() {
    return raw().toByteString();
  }

  private TxRaw raw() {
    return TxRaw.newBuilder()
        .setBodyBytes(tx.getBody().toByteString())
        .setAuthInfoBytes(tx.getAuthInfo().toByteString())
        .addAllSignatures(tx.getSignaturesList())
        .build();
  }

  private TxDraft withSigner(AccountKey key, ModeInfo mode, long sequence) {
    Tx.Builder next = tx.toBuilder();
    next.getAuthInfoBuilder()
        .addSignerInfosBuilder()
        .setPublicKey(key.toAny())
        .setModeInfo(mode)
        .setSequence(sequence);
    return new TxDraft(rules, next.build());
  }

  private TxDraft withSignature(ByteString signature) {
    return new TxDraft(rules, tx.toBuilder().addSignatures(signature).build());
  }
}
