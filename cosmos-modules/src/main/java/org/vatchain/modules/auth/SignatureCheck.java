package org.vatchain.modules.auth;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Mode;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.SignerInfo;

/** Checks each signer's key, sequence and signature, and raises the sequence. */
record SignatureCheck(Accounts accounts, Signatures signatures) implements AnteStep {
  static final int SIGNATURES_MAX = 7;
  static final long GAS_PER_SIGNATURE = 1000;

  private static final long GAS_PER_ACCOUNT = 5000;

  @Override
  public void check(Transaction.Decoded tx, TxEnvironment environment, Context context) {
    List<Account> signers = accountsWithKeys(tx, environment.mode(), context.state());
    if (tx.authInfo().getSignerInfosList().stream().filter(SignerInfo::hasPublicKey).count()
        > SIGNATURES_MAX) {
      throw ErrorCode.TOO_MANY_SIGNATURES.because(
          "signatures: " + (SIGNATURES_MAX + 1) + ", limit: " + SIGNATURES_MAX);
    }
    context
        .gas()
        .charge((GAS_PER_SIGNATURE + GAS_PER_ACCOUNT) * signers.size(), "ante verify: secp256k1");
    if (tx.body().getUnordered()) {
      throw ErrorCode.NOT_SUPPORTED.because("unordered transactions are not enabled");
    }
    for (int i = 0; i < signers.size(); i++) {
      authenticate(tx, i, signers.get(i), environment.mode(), context);
    }
  }

  /** The signers' accounts, each with the key that it has or that the transaction brings. */
  private List<Account> accountsWithKeys(Transaction.Decoded tx, Mode mode, StateView state) {
    List<SignerInfo> infos = tx.authInfo().getSignerInfosList();
    if (infos.size() != tx.signers().size()) {
      throw ErrorCode.TX_DECODE.because(
          "expected " + tx.signers().size() + " signer infos, got " + infos.size());
    }
    List<Account> found = new ArrayList<>();
    for (int i = 0; i < infos.size(); i++) {
      Address signer = tx.signers().get(i);
      Optional<PublicKey> offered = Signatures.keyOffered(infos.get(i));
      if (mode != Mode.SIMULATE
          && infos.get(i).hasPublicKey()
          && !offered.map(PublicKey::address).equals(Optional.of(signer))) {
        throw ErrorCode.INVALID_PUBKEY.because(
            "pubKey does not match signer address " + signer + " with signer index: " + i);
      }
      Account account =
          accounts
              .find(state, signer)
              .orElseThrow(
                  () -> ErrorCode.UNKNOWN_ADDRESS.because("account " + signer + " does not exist"));
      found.add(
          account.key() == null
              ? new Account(account.number(), account.sequence(), offered.orElse(null))
              : account);
    }
    if (mode != Mode.SIMULATE && found.stream().anyMatch(account -> account.key() == null)) {
      throw ErrorCode.INVALID_PUBKEY.because("pubkey on account is not set");
    }
    return found;
  }

  private void authenticate(
      Transaction.Decoded tx, int index, Account account, Mode mode, Context context) {
    SignerInfo info = tx.authInfo().getSignerInfos(index);
    if (info.getSequence() != account.sequence()) {
      throw ErrorCode.WRONG_SEQUENCE.because(
          "account sequence mismatch, expected "
              + account.sequence()
              + ", got "
              + Long.toUnsignedString(info.getSequence()));
    }
    if (mode == Mode.CHECK || mode == Mode.DELIVER) {
      String chainId = ChainState.IDENTITY.get(context.state()).chainId();
      if (!signatures.verifies(
          tx, index, requireNonNull(account.key()), account.number(), chainId)) {
        boolean amino =
            info.getModeInfo().getSingle().getMode() == SignMode.SIGN_MODE_LEGACY_AMINO_JSON;
        throw ErrorCode.UNAUTHORIZED.because(
            "signature verification failed; please verify account number ("
                + account.number()
                + (amino ? "), sequence (" + account.sequence() : "")
                + ") and chain-id ("
                + chainId
                + (amino ? ")" : "): (unable to verify single signer signature)"));
      }
    }
    Address signer = tx.signers().get(index);
    Accounts.BY_ADDRESS.put(
        context.state(),
        signer.bytes(),
        new Account(account.number(), account.sequence() + 1, account.key()));
    context.events().emit("tx", "acc_seq", signer + "/" + account.sequence());
    context
        .events()
        .emit(
            "tx",
            "signature",
            Base64.getEncoder().encodeToString(tx.raw().getSignatures(index).toByteArray()));
  }
}
