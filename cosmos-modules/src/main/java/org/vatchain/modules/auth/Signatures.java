package org.vatchain.modules.auth;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.AminoJson;
import org.vatchain.cosmos.tx.CountingParser;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.tx.ModeInfo;
import org.vatchain.proto.tx.MultiSignature;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.SignerInfo;

/**
 * Checks signatures, and remembers the verdicts, so that a block repeats none of the mempool's
 * work. A verdict depends on its {@link Claim} alone, so the cache can change no result.
 */
public final class Signatures {
  private static final int VERDICTS_MAX = 100_000;

  /** That the signature at an index of a transaction is this key's, for this account and chain. */
  private record Claim(Hash tx, int index, AccountKey key, long accountNumber, String chainId) {}

  private final Cache<Claim, Boolean> verdicts =
      CacheBuilder.newBuilder().maximumSize(VERDICTS_MAX).recordStats().build();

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
  @VisibleForTesting
  public long checkedCount() {
    return verdicts.stats().missCount();
  }

  /** The key that a transaction brings for a signer, if it is well formed. */
  static Optional<AccountKey> keyOffered(SignerInfo signer) {
    try {
      return signer.hasPublicKey()
          ? Optional.of(AccountKey.of(signer.getPublicKey()))
          : Optional.empty();
    } catch (BadInput malformed) {
      return Optional.empty();
    }
  }

  /** The members' signatures within a multisig's, if that has its one encoding. */
  static List<ByteString> partsOf(ByteString signature) {
    try {
      List<ByteString> parts =
          new CountingParser()
              .parse(MultiSignature.getDefaultInstance(), signature)
              .getSignaturesList();
      ByteString written =
          MultiSignature.newBuilder().addAllSignatures(parts).build().toByteString();
      return written.equals(signature) ? parts : List.of();
    } catch (IOException | BadInput malformed) {
      return List.of();
    }
  }

  boolean verifies(
      Transaction.Decoded tx, int index, AccountKey key, long accountNumber, String chainId) {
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
                Accounts.keyOf(state, tx.signers().get(index), account)
                    .or(() -> keyOffered(tx.authInfo().getSignerInfos(index)))
                    .filter(key -> key.members().size() <= SignatureCheck.SIGNATURES_MAX)
                    .map(key -> new Claim(tx.hash(), index, key, account.number(), chainId)));
  }

  @CanIgnoreReturnValue
  private boolean verdict(Transaction.Decoded tx, Claim claim) {
    Boolean verdict = verdicts.getIfPresent(claim);
    if (verdict == null) {
      ModeInfo mode = tx.authInfo().getSignerInfos(claim.index()).getModeInfo();
      ByteString signature = tx.raw().getSignatures(claim.index());
      verdict =
          claim.key() instanceof MultisigKey shared
              ? enoughHaveSigned(tx, claim, shared, mode.getMulti(), partsOf(signature))
              : hasSigned(tx, claim, (PublicKey) claim.key(), mode, signature);
      verdicts.put(claim, verdict);
    }
    return verdict;
  }

  private static boolean enoughHaveSigned(
      Transaction.Decoded tx,
      Claim claim,
      MultisigKey key,
      ModeInfo.Multi modes,
      List<ByteString> parts) {
    List<PublicKey> signers = key.markedBy(modes.getBitarray());
    return signers.size() >= key.threshold()
        && signers.size() == parts.size()
        && signers.size() == modes.getModeInfosCount()
        && IntStream.range(0, signers.size())
            .allMatch(
                i -> hasSigned(tx, claim, signers.get(i), modes.getModeInfos(i), parts.get(i)));
  }

  private static boolean hasSigned(
      Transaction.Decoded tx, Claim claim, PublicKey key, ModeInfo mode, ByteString signature) {
    return signBytes(tx, claim, mode.getSingle().getMode())
        .filter(signed -> key.verifies(signed, signature.toByteArray()))
        .isPresent();
  }

  private static Optional<byte[]> signBytes(Transaction.Decoded tx, Claim claim, SignMode mode) {
    SignerInfo signer = tx.authInfo().getSignerInfos(claim.index());
    return switch (mode) {
      case SIGN_MODE_DIRECT ->
          Optional.of(TxSigner.directDocument(tx.raw(), claim.chainId(), claim.accountNumber()));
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
