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
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Mode;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.cosmos.tx.TxRules;
import org.vatchain.cosmos.tx.TxRun;
import org.vatchain.proto.abci.ExecTxResult;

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
  private final TxRules txRules;
  private final List<MempoolRule> rules;
  private volatile @Nullable Pending pending;

  Mempool(GasPrices minimumGasPrices, ModuleSet modules) {
    this.txRules = modules.txRules();
    this.minimumGasPrices = minimumGasPrices;
    this.rules = modules.mempoolRules();
  }

  /** Runs the checks of CheckTx. */
  public ExecTxResult check(ByteString bytes, boolean again) {
    Transaction tx = txRules.decode(bytes);
    synchronized (this) {
      Pending now = pending;
      if (now == null) {
        return TxRun.refusal(ErrorCode.INVALID_HEIGHT.because("the chain has not started"));
      }
      if (tx instanceof Transaction.Decoded decoded) {
        for (MempoolRule rule : rules) {
          Optional<SdkError> refusal = rule.refusal(decoded, now.committed());
          if (refusal.isPresent()) {
            return TxRun.refusal(refusal.get());
          }
        }
      }
      return run(tx, again ? Mode.RECHECK : Mode.CHECK, now.state(), now.nextBlock());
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
    return run(
        txRules.decode(bytes), Mode.SIMULATE, new Overlay(now.state().over(base)), now.nextBlock());
  }

  /**
   * Chooses a block's transactions, in order. One that does not fit, in the block or under a
   * module's rule, waits for the next block, and so do its signers' later ones.
   */
  public List<ByteString> propose(List<ByteString> candidates, long bytesMax) {
    Pending now = pending;
    if (now == null) {
      return List.of();
    }
    List<MempoolRule.Room> rooms =
        rules.stream().map(rule -> rule.roomAfter(now.committed())).toList();
    long bytesLeft = Math.min(bytesMax, BLOCK_BYTES_MAX);
    Set<Address> waiting = new HashSet<>();
    List<ByteString> chosen = new ArrayList<>();
    for (ByteString bytes : Iterables.limit(candidates, BLOCK_TXS_MAX)) {
      if (txRules.decode(bytes) instanceof Transaction.Decoded tx) {

        if (sizeInBlock(bytes) > bytesLeft
            || !rooms.stream().allMatch(room -> room.fits(tx))
            || !Collections.disjoint(waiting, tx.signers())) {
          waiting.addAll(tx.signers());
        } else {
          chosen.add(bytes);
          bytesLeft -= sizeInBlock(bytes);
          rooms.forEach(room -> room.take(tx));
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
            .map(txRules::decode)
            .noneMatch(
                tx ->
                    tx instanceof Transaction.Decoded decoded
                        && !rules.stream().allMatch(rule -> rule.canRun(decoded)));
  }

  /** The height of the next block, and the earliest time that it can have. */
  public BlockTime nextBlock() {
    return requireNonNull(pending, "the chain has not started").nextBlock();
  }

  synchronized void reset(StateView committed) {
    BlockTime last = ChainState.LAST_BLOCK.get(committed);
    pending =
        new Pending(
            committed,
            new Overlay(committed),
            new BlockTime(last.height() + 1, last.timeMillis() + 1));
  }

  private ExecTxResult run(Transaction tx, Mode mode, State state, BlockTime block) {
    return TxRun.run(
        tx, new TxEnvironment(mode, minimumGasPrices), Context.ofBlock(txRules, state, block));
  }

  /** With its tag and length, as CometBFT counts it. */
  private static long sizeInBlock(ByteString tx) {
    return CodedOutputStream.computeBytesSize(1, tx);
  }
}
