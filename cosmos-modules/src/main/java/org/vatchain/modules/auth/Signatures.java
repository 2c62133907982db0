package org.vatchain.modules.auth;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.AminoJson;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.proto.secp256k1.PubKey;
import org.vatchain.proto.tx.SignDoc;
import org.vatchain.proto.tx.SignerInfo;

/**
 * Checks signatures, and remembers the verdicts, so that a block repeats none of the mempool's
 * work. A verdict depends on its {@link Claim} alone, so the cache can change no result.
 */
public final class Signatures {
  private static final int VERDICTS_MAX = 100_000;

  /** That the signature at an index of a transaction is this key's, for this account and chain. */
  private record Claim(Hash tx, int index, PublicKey key, long accountNumber, String chainId) {}

  private final Cache<Claim, Boolean> verdicts =
      CacheBuilder.newBuilder().maximumSize(VERDICTS_MAX).build();
  private final AtomicLong checked = new AtomicLong();

  private final Accounts accounts;

  public Signatures(Accounts accounts) {
    this.accounts = accounts;
  }

  /** Checks on every core the signatures that these transactions are likely to be asked for. */
  void checkAhead(List<Transaction> transactions, StateView state) {
    String chainId = ChainState.IDENTITY.get(state).chainId();
    List<Runnable> checks = new ArrayList<>();
    for (Transaction transaction : transactions) {
      if (transaction instanceof Transaction.Decoded tx && hasOneSignaturePerSigner(tx)) {
        for (int i = 0; i < tx.signers().size(); i++) {
          likelyClaim(tx, i, state, chainId)
              .ifPresent(claim -> checks.add(() -> verdict(tx, claim)));
        }
      }
    }
    checks.parallelStream().forEach(Runnable::run);
  }

  /** How many signatures have been checked, not counting verdicts that were remembered. */
  public long checkedCount() {
    return checked.get();
  }

  /** The key that a transaction brings for a signer, if it has the size of one. */
  static Optional<PublicKey> keyOffered(SignerInfo signer) {
    try {
      byte[] key = PubKey.parseFrom(signer.getPublicKey().getValue()).getKey().toByteArray();
      return key.length == PublicKey.SIZE
          ? Optional.of(new PublicKey(Bytes.wrap(key)))
          : Optional.empty();
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("decoding has checked the key", e);
    }
  }

  boolean verifies(
      Transaction.Decoded tx, int index, PublicKey key, long accountNumber, String chainId) {
    return verdict(tx, new Claim(tx.hash(), index, key, accountNumber, chainId));
  }

  private static boolean hasOneSignaturePerSigner(Transaction.Decoded tx) {
    int signers = tx.signers().size();
    return signers <= SignatureCheck.SIGNATURES_MAX
        && signers == tx.raw().getSignaturesCount()
        && signers == tx.authInfo().getSignerInfosCount();
  }

  private Optional<Claim> likelyClaim(
      Transaction.Decoded tx, int index, StateView state, String chainId) {
    return accounts
        .find(state, tx.signers().get(index))
        .flatMap(
            account ->
                Optional.ofNullable(account.key())
                    .or(() -> keyOffered(tx.authInfo().getSignerInfos(index)))
                    .map(key -> new Claim(tx.hash(), index, key, account.number(), chainId)));
  }

  @CanIgnoreReturnValue
  private boolean verdict(Transaction.Decoded tx, Claim claim) {
    Boolean verdict = verdicts.getIfPresent(claim);
    if (verdict == null) {
      byte[] signature = tx.raw().getSignatures(claim.index()).toByteArray();
      verdict =
          signBytes(tx, claim)
              .filter(signed -> claim.key().verifies(signed, signature))
              .isPresent();
      verdicts.put(claim, verdict);
      checked.incrementAndGet();
    }
    return verdict;
  }

  private static Optional<byte[]> signBytes(Transaction.Decoded tx, Claim claim) {
    SignerInfo signer = tx.authInfo().getSignerInfos(claim.index());
    return switch (signer.getModeInfo().getSingle().getMode()) {
      case SIGN_MODE_DIRECT ->
          Optional.of(
              SignDoc.newBuilder()
                  .setBodyBytes(tx.raw().getBodyBytes())
                  .setAuthInfoBytes(tx.raw().getAuthInfoBytes())
                  .setChainId(claim.chainId())
                  .setAccountNumber(claim.accountNumber())
                  .build()
                  .toByteArray());
      case SIGN_MODE_LEGACY_AMINO_JSON ->
          AminoJson.covers(tx)
              ? Optional.of(
                  AminoJson.signDoc(
                      tx, claim.chainId(), claim.accountNumber(), signer.getSequence()))
              : Optional.empty();
      case SIGN_MODE_UNSPECIFIED, UNRECOGNIZED -> Optional.empty();
    };
  }
}
