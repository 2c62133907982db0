package org.vatchain.app.chain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.coins.GasPrices;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.gov.Governance;
import org.vatchain.app.proto.abci.ExecTxResult;
import org.vatchain.app.sdk.BlockTime;
import org.vatchain.app.sdk.ErrorCode;
import org.vatchain.app.sdk.Refusal;
import org.vatchain.app.store.Overlay;
import org.vatchain.app.store.StateView;
import org.vatchain.app.store.StoreView;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.tx.Mode;
import org.vatchain.app.tx.Signatures;
import org.vatchain.app.tx.Transaction;
import org.vatchain.app.tx.TxEnvironment;
import org.vatchain.app.tx.TxRun;

/**
 * Says what may enter CometBFT's mempool and a block. It keeps the fees and sequences of what it
 * has accepted until the next commit, after which CometBFT rechecks all that is left.
 */
public final class Mempool {
  /** With these two limits a proposal, and a block's hashed results, fit gRPC's 4 MiB. */
  public static final int BLOCK_BYTES_MAX = 7 << 19;

  public static final int BLOCK_TXS_MAX = 10_000;

  /** The committed state, and the mempool's changes to it. */
  private record Pending(StateView committed, Overlay state, BlockTime nextBlock) {}

  private final GasPrices minimumGasPrices;
  private final Signatures signatures;
  private final Screening screening;
  private volatile @Nullable Pending pending;

  Mempool(GasPrices minimumGasPrices, Signatures signatures, Screening screening) {
    this.screening = screening;
    this.minimumGasPrices = minimumGasPrices;
    this.signatures = signatures;
  }

  /** Runs the checks of CheckTx. */
  public ExecTxResult check(ByteString bytes, boolean again) {
    Transaction tx = Transaction.decode(bytes);
    synchronized (this) {
      Pending now = pending;
      if (now == null) {
        return TxRun.refusal(ErrorCode.INVALID_HEIGHT.because("the chain has not started"));
      }
      // A recheck evicts a busy vat's calls too, which would hold room in the inbound queue.
      if (tx instanceof Transaction.Decoded decoded) {
        Optional<Refusal> refusal =
            screening.missingCode(decoded).or(() -> screening.busyVat(decoded, now.committed()));
        if (refusal.isPresent()) {
          return TxRun.refusal(refusal.get());
        }
      }
      return TxRun.run(
          tx, environment(again ? Mode.RECHECK : Mode.CHECK, now), now.state(), action -> {});
    }
  }

  /** Runs a transaction after those in the mempool, and keeps nothing. It holds no lock. */
  public ExecTxResult simulate(ByteString bytes, StoreView latest) {
    Pending now = pending;
    if (now == null) {
      return TxRun.refusal(ErrorCode.INVALID_HEIGHT.because("the chain has not started"));
    }
    // If a block came after the view was opened, only the state that follows commits has seen it.
    StateView base = now.nextBlock().height() > latest.height() + 1 ? now.committed() : latest;
    return TxRun.run(
        Transaction.decode(bytes),
        environment(Mode.SIMULATE, now),
        new Overlay(now.state().over(base)),
        action -> {});
  }

  /**
   * Chooses a block's transactions, in order. One that does not fit, in the block or in the
   * kernel's or its vat's queue, waits for the next block, and so do its signers' later ones.
   */
  public List<ByteString> propose(List<ByteString> candidates, long bytesMax) {
    Pending now = pending;
    if (now == null) {
      return List.of();
    }
    StateView committed = now.committed();
    Address authority = Governance.AUTHORITY.get(committed);
    long queueRoom =
        Governance.PARAMS.get(committed).kernel().inboundMax()
            - Mirror.INBOUND_LENGTH.get(committed);
    long bytesLeft = Math.min(bytesMax, BLOCK_BYTES_MAX);
    Set<Address> waiting = new HashSet<>();
    List<ByteString> chosen = new ArrayList<>();
    for (ByteString bytes : Iterables.limit(candidates, BLOCK_TXS_MAX)) {
      if (Transaction.decode(bytes) instanceof Transaction.Decoded tx) {
        long room = tx.queueRoom(authority);
        if (sizeInBlock(bytes) > bytesLeft
            || room > Math.max(0, queueRoom)
            || screening.busyVat(tx, committed).isPresent()
            || !Collections.disjoint(waiting, tx.signers())) {
          waiting.addAll(tx.signers());
        } else {
          chosen.add(bytes);
          bytesLeft -= sizeInBlock(bytes);
          queueRoom -= room;
        }
      }
    }
    return chosen;
  }

  /** Whether to vote for a proposal. Nothing in it is run before it is decided. */
  public boolean accepts(List<ByteString> txs) {
    return txs.size() <= BLOCK_TXS_MAX
        && txs.stream().mapToLong(Mempool::sizeInBlock).sum() <= BLOCK_BYTES_MAX
        && txs.parallelStream()
            .map(Transaction::decode)
            .noneMatch(
                tx ->
                    tx instanceof Transaction.Decoded decoded
                        && screening.missingCode(decoded).isPresent());
  }

  /** The height of the next block, and the earliest time that it can have. */
  public BlockTime nextBlock() {
    return requireNonNull(pending, "the chain has not started").nextBlock();
  }

  synchronized void reset(StateView committed) {
    BlockTime last = Governance.LAST_BLOCK.get(committed);
    pending =
        new Pending(
            committed,
            new Overlay(committed),
            new BlockTime(last.height() + 1, last.timeMillis() + 1));
  }

  private TxEnvironment environment(Mode mode, Pending now) {
    return new TxEnvironment(mode, now.nextBlock(), minimumGasPrices, signatures);
  }

  /** With its tag and length, as CometBFT counts it. */
  private static long sizeInBlock(ByteString tx) {
    return CodedOutputStream.computeBytesSize(1, tx);
  }
}
