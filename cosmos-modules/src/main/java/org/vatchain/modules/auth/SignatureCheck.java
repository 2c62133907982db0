package org.vatchain.modules.auth;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Mode;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.proto.tx.ModeInfo;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.SignerInfo;

/** Checks each signer's key, sequence and signature, and raises the sequence. */
public record SignatureCheck(Accounts accounts, Signatures signatures) implements AnteStep {
  /** Of the keys that a transaction brings, with each member of a multisig. */
  public static final int SIGNATURES_MAX = 7;

  static final long GAS_PER_SIGNATURE = 1000;
  private static final long GAS_PER_ACCOUNT = 5000;

  /** An account, with the key that it has or that the transaction brings. */
  private record Signer(Address address, Account account, Optional<AccountKey> key) {}

  @Override
  public void check(Transaction.Decoded tx, TxEnvironment environment, Context context) {
    List<Signer> signers = signersOf(tx, environment.mode(), context.state());
    List<SignerInfo> infos = tx.authInfo().getSignerInfosList();
    int keys =
        infos.stream()
            .filter(SignerInfo::hasPublicKey)
            .mapToInt(
                info -> Signatures.keyOffered(info).map(key -> key.members().size()).orElse(1))
            .sum();
    if (keys > SIGNATURES_MAX) {
      throw ErrorCode.TOO_MANY_SIGNATURES.because(
          "signatures: " + keys + ", limit: " + SIGNATURES_MAX);
    }
    long given =
        infos.stream()
            .mapToLong(info -> Math.max(1, info.getModeInfo().getMulti().getModeInfosCount()))
            .sum();
    context
        .gas()
        .charge(
            GAS_PER_SIGNATURE * given + GAS_PER_ACCOUNT * signers.size(), "ante verify: secp256k1");
    if (tx.body().getUnordered()) {
      throw ErrorCode.NOT_SUPPORTED.because("unordered transactions are not enabled");
    }
    for (int i = 0; i < signers.size(); i++) {
      authenticate(tx, i, signers.get(i), environment.mode(), context);
    }
  }

  private List<Signer> signersOf(Transaction.Decoded tx, Mode mode, StateView state) {
    List<SignerInfo> infos = tx.authInfo().getSignerInfosList();
    if (infos.size() != tx.signers().size()) {
      throw ErrorCode.TX_DECODE.because(
          "expected " + tx.signers().size() + " signer infos, got " + infos.size());
    }
    List<Signer> found = new ArrayList<>();
    for (int i = 0; i < infos.size(); i++) {
      Address signer = tx.signers().get(i);
      Optional<AccountKey> offered = Signatures.keyOffered(infos.get(i));
      if (mode != Mode.SIMULATE
          && infos.get(i).hasPublicKey()
          && !offered.map(AccountKey::address).equals(Optional.of(signer))) {
        throw ErrorCode.INVALID_PUBKEY.because(
            "pubKey does not match signer address " + signer + " with signer index: " + i);
      }
      Account account =
          accounts
              .find(state, signer)
              .orElseThrow(
                  () -> ErrorCode.UNKNOWN_ADDRESS.because("account " + signer + " does not exist"));
      found.add(
          new Signer(signer, account, Accounts.keyOf(state, signer, account).or(() -> offered)));
    }
    if (mode != Mode.SIMULATE && found.stream().anyMatch(signer -> signer.key.isEmpty())) {
      throw ErrorCode.INVALID_PUBKEY.because("pubkey on account is not set");
    }
    return found;
  }

  private void authenticate(
      Transaction.Decoded tx, int index, Signer signer, Mode mode, Context context) {
    SignerInfo info = tx.authInfo().getSignerInfos(index);
    long sequence = signer.account.sequence();
    if (info.getSequence() != sequence) {
      throw ErrorCode.WRONG_SEQUENCE.because(
          "account sequence mismatch, expected "
              + sequence
              + ", got "
              + Long.toUnsignedString(info.getSequence()));
    }
    if (mode == Mode.CHECK || mode == Mode.DELIVER) {
      verify(tx, index, signer, context);
    }
    Accounts.put(
        context.state(), signer.address, signer.account.number(), sequence + 1, signer.key);
    context.events().emit("tx", "acc_seq", signer.address + "/" + sequence);
    ByteString signature = tx.raw().getSignatures(index);
    if (info.getModeInfo().hasMulti()) {
      Signatures.partsOf(signature).forEach(part -> announce(context, part));
    }
    announce(context, signature);
  }

  private void verify(Transaction.Decoded tx, int index, Signer signer, Context context) {
    String chainId = ChainState.IDENTITY.get(context.state()).chainId();
    // A transaction in the genesis was signed before accounts had numbers.
    long number = context.block().height() == 0 ? 0 : signer.account.number();
    if (!signatures.verifies(tx, index, signer.key.orElseThrow(), number, chainId)) {
      ModeInfo mode = tx.authInfo().getSignerInfos(index).getModeInfo();
      boolean amino =
          mode.hasMulti() || mode.getSingle().getMode() == SignMode.SIGN_MODE_LEGACY_AMINO_JSON;
      throw ErrorCode.UNAUTHORIZED.because(
          "signature verification failed; please verify account number ("
              + number
              + (amino ? "), sequence (" + signer.account.sequence() : "")
              + ") and chain-id ("
              + chainId
              + (amino ? ")" : "): (unable to verify single signer signature)"));
    }
  }

  private static void announce(Context context, ByteString signature) {
    context
        .events()
        .emit("tx", "signature", Base64.getEncoder().encodeToString(signature.toByteArray()));
  }
}
