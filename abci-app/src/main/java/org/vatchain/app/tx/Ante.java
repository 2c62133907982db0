package org.vatchain.app.tx;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import com.google.protobuf.Timestamp;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.vatchain.app.auth.Account;
import org.vatchain.app.auth.Accounts;
import org.vatchain.app.bank.Bank;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.crypto.PublicKey;
import org.vatchain.app.genesis.ChainParams;
import org.vatchain.app.gov.Governance;
import org.vatchain.app.proto.tx.Fee;
import org.vatchain.app.proto.tx.SignMode;
import org.vatchain.app.proto.tx.SignerInfo;
import org.vatchain.app.sdk.BlockTime;
import org.vatchain.app.sdk.ErrorCode;
import org.vatchain.app.sdk.Events;
import org.vatchain.app.sdk.GasMeter;
import org.vatchain.app.store.State;
import org.vatchain.app.swingset.Mirror;

/**
 * The checks before a transaction's messages, in the Cosmos SDK's order, with the fee and the
 * sequences. Their gas is flat, so a simulation, which has no fee, does not fall short.
 */
public final class Ante {
  public static final int MEMO_BYTES_MAX = 256;
  public static final int SIGNATURES_MAX = 7;
  public static final long GAS_PER_TX_BYTE = 10;
  public static final long GAS_PER_SIGNATURE = 1000;

  private static final long GAS_PER_TX = 10_000;
  private static final long GAS_PER_ACCOUNT = 5000;

  /** What a signature and a share of the fee add to a transaction that is simulated without. */
  private static final long UNSIGNED_BYTES_PER_SIGNER = 150;

  private final Transaction.Decoded tx;
  private final TxEnvironment environment;
  private final Mode mode;
  private final State state;
  private final GasMeter gas;
  private final Events events;
  private final Fee fee;

  Ante(
      Transaction.Decoded tx, TxEnvironment environment, State state, GasMeter gas, Events events) {
    this.tx = tx;
    this.environment = environment;
    this.mode = environment.mode();
    this.state = state;
    this.gas = gas;
    this.events = events;
    this.fee = tx.authInfo().getFee();
  }

  void run() {
    checkSignatureCount();
    checkTimeout();
    gas.charge(GAS_PER_TX, "tx");
    checkMemo();
    long missingBytes = mode == Mode.SIMULATE ? UNSIGNED_BYTES_PER_SIGNER * tx.signers().size() : 0;
    gas.charge(GAS_PER_TX_BYTE * (tx.size() + missingBytes), "txSize");
    admitActions();
    takeFee();
    List<Account> accounts = accountsWithKeys();
    if (tx.authInfo().getSignerInfosList().stream().filter(SignerInfo::hasPublicKey).count()
        > SIGNATURES_MAX) {
      throw ErrorCode.TOO_MANY_SIGNATURES.because(
          "signatures: " + (SIGNATURES_MAX + 1) + ", limit: " + SIGNATURES_MAX);
    }
    gas.charge((GAS_PER_SIGNATURE + GAS_PER_ACCOUNT) * accounts.size(), "ante verify: secp256k1");
    if (tx.body().getUnordered()) {
      throw ErrorCode.NOT_SUPPORTED.because("unordered transactions are not enabled");
    }
    for (int i = 0; i < accounts.size(); i++) {
      authenticate(i, accounts.get(i));
    }
  }

  static boolean hasOneSignaturePerSigner(Transaction.Decoded tx) {
    int signers = tx.signers().size();
    return signers <= SIGNATURES_MAX
        && signers == tx.raw().getSignaturesCount()
        && signers == tx.authInfo().getSignerInfosCount();
  }

  private void checkSignatureCount() {
    int signatures = tx.raw().getSignaturesCount();
    if (signatures != tx.signers().size()) {
      throw ErrorCode.UNAUTHORIZED.because(
          "wrong number of signers; expected " + tx.signers().size() + ", got " + signatures);
    }
  }

  private void checkTimeout() {
    BlockTime block = environment.block();
    long height = tx.body().getTimeoutHeight();
    if (height > 0 && block.height() > height) {
      throw ErrorCode.TIMEOUT_HEIGHT.because(
          "block height: " + block.height() + ", timeout height: " + height);
    }
    Timestamp time = tx.body().getTimeoutTimestamp();
    long millis =
        LongMath.saturatedAdd(
            LongMath.saturatedMultiply(time.getSeconds(), 1000), time.getNanos() / 1_000_000);
    if (time.getSeconds() != 0 && millis < block.timeMillis()) {
      throw ErrorCode.TIMEOUT.because(
          "block time: "
              + Instant.ofEpochMilli(block.timeMillis())
              + ", timeout timestamp: "
              + Instant.ofEpochMilli(millis));
    }
  }

  private void checkMemo() {
    int bytes = tx.body().getMemoBytes().size();
    if (bytes > MEMO_BYTES_MAX) {
      throw ErrorCode.MEMO_TOO_LARGE.because(
          "maximum number of characters is "
              + MEMO_BYTES_MAX
              + " but received "
              + bytes
              + " characters");
    }
  }

  /** Charges for the kernel's work, and takes room in its queue. */
  private void admitActions() {
    long actions = tx.actionCount();
    if (actions == 0) {
      return;
    }
    ChainParams params = Governance.PARAMS.get(state);
    long room = tx.queueRoom(Governance.AUTHORITY.get(state));
    long length = Mirror.INBOUND_LENGTH.get(state) + room;
    // What the mempool has accepted it keeps: a proposer holds it back until there is room.
    if (room > 0
        && length > params.kernel().inboundMax()
        && (mode == Mode.CHECK || mode == Mode.DELIVER)) {
      throw ErrorCode.MEMPOOL_FULL.because(
          "the kernel's inbound queue has no room for "
              + room
              + " more of its "
              + params.kernel().inboundMax()
              + " actions");
    }
    Mirror.INBOUND_LENGTH.set(state, length);
    gas.charge(params.actionGas() * actions, "vat action");
    // A proposer may ignore its own gas price, but not this.
    for (Map.Entry<String, BigInteger> each :
        Coins.parse(params.actionFee()).amounts().entrySet()) {
      BigInteger due = each.getValue().multiply(BigInteger.valueOf(actions));
      if (mode != Mode.SIMULATE && !offers(each.getKey(), due)) {
        throw ErrorCode.INSUFFICIENT_FEE.because(
            "insufficient fees for vat work; got: "
                + feeText()
                + " required: "
                + due
                + each.getKey());
      }
    }
  }

  private void takeFee() {
    if (mode.isForMempool()) {
      Coins required = environment.minimumGasPrices().feesFor(fee.getGasLimit());
      if (!required.isEmpty()
          && required.amounts().entrySet().stream()
              .noneMatch(one -> offers(one.getKey(), one.getValue()))) {
        throw ErrorCode.INSUFFICIENT_FEE.because(
            "insufficient fees; got: " + feeText() + " required: " + required);
      }
    }
    if (!fee.getGranter().isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("fee grants are not enabled");
    } else if (Accounts.find(state, tx.payer()).isEmpty()) {
      throw ErrorCode.UNKNOWN_ADDRESS.because(
          "fee payer address: " + tx.payer() + " does not exist");
    }
    if (!fee.getAmountList().stream().allMatch(coin -> coin.getAmount().equals("0"))) {
      Coins coins =
          ErrorCode.INSUFFICIENT_FEE.unlessValid(
              "invalid fee amount", () -> Coins.fromProto(fee.getAmountList()));
      Bank.move(state, events, tx.payer(), Bank.FEE_COLLECTOR, coins);
    }
    events.emit("tx", "fee", feeText(), "fee_payer", tx.payer());
  }

  /** The signers' accounts, each with the key that it has or that the transaction brings. */
  private List<Account> accountsWithKeys() {
    List<SignerInfo> infos = tx.authInfo().getSignerInfosList();
    if (infos.size() != tx.signers().size()) {
      throw ErrorCode.TX_DECODE.because(
          "expected " + tx.signers().size() + " signer infos, got " + infos.size());
    }
    List<Account> accounts = new ArrayList<>();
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
          Accounts.find(state, signer)
              .orElseThrow(
                  () -> ErrorCode.UNKNOWN_ADDRESS.because("account " + signer + " does not exist"));
      accounts.add(
          account.key() == null
              ? new Account(account.number(), account.sequence(), offered.orElse(null))
              : account);
    }
    if (mode != Mode.SIMULATE && accounts.stream().anyMatch(account -> account.key() == null)) {
      throw ErrorCode.INVALID_PUBKEY.because("pubkey on account is not set");
    }
    return accounts;
  }

  private void authenticate(int index, Account account) {
    SignerInfo info = tx.authInfo().getSignerInfos(index);
    if (info.getSequence() != account.sequence()) {
      throw ErrorCode.WRONG_SEQUENCE.because(
          "account sequence mismatch, expected "
              + account.sequence()
              + ", got "
              + Long.toUnsignedString(info.getSequence()));
    }
    if (mode == Mode.CHECK || mode == Mode.DELIVER) {
      String chainId = Governance.IDENTITY.get(state).chainId();
      if (!environment
          .signatures()
          .verifies(tx, index, requireNonNull(account.key()), account.number(), chainId)) {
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
        state,
        signer.bytes(),
        new Account(account.number(), account.sequence() + 1, account.key()));
    events.emit("tx", "acc_seq", signer + "/" + account.sequence());
    events.emit(
        "tx",
        "signature",
        Base64.getEncoder().encodeToString(tx.raw().getSignatures(index).toByteArray()));
  }

  private boolean offers(String denom, BigInteger amount) {
    return fee.getAmountList().stream()
        .anyMatch(
            coin ->
                coin.getDenom().equals(denom)
                    && new BigInteger(coin.getAmount()).compareTo(amount) >= 0);
  }

  private String feeText() {
    return Coins.written(fee.getAmountList());
  }
}
