package org.vatchain.app.chain;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.math.LongMath;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.ReadCache;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.cosmos.tx.TxRules;
import org.vatchain.cosmos.tx.TxRun;
import org.vatchain.proto.abci.ExecTxResult;

/**
 * Says what may enter CometBFT's mempool and a block. It keeps the fees, sequences and bids of what
 * it has accepted until the next commit, after which CometBFT rechecks all that is left.
 */
public final class Mempool {

  private static final int EVICTIONS_MAX = 10_000;
  private static final int EVICTION_CHARS_MAX = 300;

  /** Why the recheck after a block refused a transaction. CometBFT tells its sender nothing. */
  public record Eviction(long afterHeight, String cause) {}

  /** The committed state, the transactions that led to it, and the mempool's changes to it. */
  private record Pending(
      StateView committed,
      List<ByteString> lastBlock,
      Overlay state,
      BlockTime nextBlock,
      OptionalLong maxGas) {}

  private record Round(Pending pending, Auction auction) {}

  private static final Logger LOG = LoggerFactory.getLogger(Mempool.class);

  private final GasPrices minimumGasPrices;
  private final long appVersion;
  private final TxRules txRules;
  private final DecodedTxs decoded;
  private final List<MempoolRule> rules;
  private final Stranded stranded = new Stranded();
  private final Cache<Hash, Eviction> evictions =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(EVICTIONS_MAX).build();
  private volatile @Nullable Pending pending;

  /** Begun by the first check after a commit, so that the commit need not take the monitor. */
  private @Nullable Round round;

  Mempool(GasPrices minimumGasPrices, ModuleSet modules) {
    this.appVersion = modules.appVersion();
    this.txRules = modules.txRules();
    this.decoded = new DecodedTxs(txRules);
    this.minimumGasPrices = minimumGasPrices;
    this.rules = modules.mempoolRules();
  }

  /** Runs the checks of CheckTx. */
  public ExecTxResult check(ByteString bytes, boolean again) {

    ExecTxResult result = checkOrRefuse(bytes, again);
    Pending now = pending;
    if (again && now != null && result.getCode() != 0) {
      decoded.forget(List.of(bytes));
      evictions.put(
          Hash.of(bytes.toByteArray()),
          new Eviction(
              now.nextBlock().height() - 1, Text.shorten(result.getLog(), EVICTION_CHARS_MAX)));
    }
    return result;
  }

  /** Only the latest are remembered, and only until the transaction is accepted again. */
  public Optional<Eviction> evictionOf(Hash tx) {
    return Optional.ofNullable(evictions.getIfPresent(tx));
  }

  /** Anyone can ask for the checks, so a bug in one only refuses. */
  private ExecTxResult checkOrRefuse(ByteString bytes, boolean again) {
    try {
      return runChecks(bytes, again);
    } catch (LocalFault e) {
      throw e;
    } catch (RuntimeException e) {
      LOG.error("a transaction's checks failed", e);
      return TxRun.refusal(
          ErrorCode.UNDEFINED.because("the checks failed; the node's log says why"));
    }
  }

  private ExecTxResult runChecks(ByteString bytes, boolean again) {
    Transaction transaction = decoded.decode(bytes);
    synchronized (this) {
      Pending now = pending;
      if (now == null) {
        return TxRun.refusal(ErrorCode.INVALID_HEIGHT.because("the chain has not started"));
      }
      TxEnvironment environment = TxEnvironment.ofMempool(again, minimumGasPrices);
      if (!(transaction instanceof Transaction.Decoded tx)) {
        return TxRun.run(transaction, environment, nextBlockOver(now.state(), now));
      }
      Auction auction = auctionOf(now);
      Optional<SdkError> refusal =
          rules.stream().flatMap(rule -> rule.refusal(tx, now.committed()).stream()).findFirst();
      if (refusal.isPresent()) {
        return TxRun.refusal(refusal.get());
      }
      Auction.Entry entry = auction.entryOf(tx);
      Optional<String> lackOfRoom = lackOfRoom(entry, again, auction, now);
      if (lackOfRoom.isPresent()) {
        return TxRun.refusal(ErrorCode.MEMPOOL_FULL.because(lackOfRoom.get()));
      }
      ExecTxResult result = TxRun.run(tx, environment, nextBlockOver(now.state(), now));
      if (result.getCode() != 0) {
        return result;
      }
      auction.accept(entry);
      if (!again) {
        decoded.keep(bytes, tx);
        evictions.invalidate(tx.hash());
      }
      // CometBFT would show a proposer only the earliest max_gas of its mempool, whatever they bid.
      return now.maxGas().isPresent() ? result.toBuilder().clearGasWanted().build() : result;
    }
  }

  private Optional<String> lackOfRoom(
      Auction.Entry entry, boolean again, Auction auction, Pending now) {
    if (!again) {
      return auction.refusal(entry);
    } else if (stranded.includes(entry.tx().hash(), now.nextBlock())) {
      return Optional.of(
          "no block has taken it; " + auction.refusalIfSentAgain(entry).orElse("send it again"));
    }
    return auction.eviction(entry);
  }

  private Auction auctionOf(Pending now) {
    if (round == null || !round.pending().equals(now)) {
      Auction next = new Auction(rules, now.committed(), minimumGasPrices);
      if (round != null) {
        next.follow(round.auction(), now.lastBlock());
      }
      round = new Round(now, next);
    }
    return round.auction();
  }

  /** Runs a transaction after those in the mempool, and keeps nothing. It holds no lock. */
  public ExecTxResult simulate(ByteString bytes, StoreView latest, long gasMax) {
    Pending now = pending;
    if (now == null) {
      return TxRun.refusal(ErrorCode.INVALID_HEIGHT.because("the chain has not started"));
    }
    // If a block came after the view was opened, only the state that follows commits has seen it.
    StateView base = now.nextBlock().height() > latest.height() + 1 ? now.committed() : latest;
    return TxRun.run(
        txRules.decode(bytes),
        TxEnvironment.ofSimulation(gasMax),
        nextBlockOver(new Overlay(now.state().over(base)), now));
  }

  /** Chooses a block's transactions: as many as fit, in {@link ProposalOrder}. */
  public List<ByteString> propose(List<ByteString> candidates, long bytesMax) {
    Pending now = pending;
    if (now == null) {
      return List.of();
    }
    List<MempoolRule.Room> rooms = new ArrayList<>();
    rules.forEach(rule -> rooms.addAll(rule.roomsAfter(now.committed())));
    rooms.add(new GasRoom(nextBlockOver(new Overlay(now.committed()), now), gasCount(now)));
    return BlockSpace.fill(inOrder(candidates, now), rooms, bytesMax);
  }

  private List<BlockSpace.Candidate> inOrder(List<ByteString> arrivals, Pending now) {
    List<BlockSpace.Candidate> candidates = new ArrayList<>();
    for (ByteString bytes : arrivals) {
      if (decoded.decode(bytes) instanceof Transaction.Decoded tx) {
        candidates.add(new BlockSpace.Candidate(bytes, tx));
      }
    }
    Auction auction = new Auction(rules, now.committed(), minimumGasPrices);
    return ProposalOrder.of(candidates, candidate -> auction.claimOf(candidate.tx()));
  }

  /** Whether to vote for a proposal. Nothing in it is run before it is decided. */
  public boolean accepts(List<ByteString> txs) {
    if (!BlockSpace.isWithinLimits(txs)) {
      return false;
    }
    List<Transaction.Decoded> sound =
        decode(txs).stream()
            .filter(Transaction.Decoded.class::isInstance)
            .map(Transaction.Decoded.class::cast)
            .toList();
    long gasWanted =
        sound.stream().mapToLong(Transaction.Decoded::gasWanted).reduce(0, LongMath::saturatedAdd);
    Pending now = pending;
    return (now == null || gasWanted <= now.maxGas().orElse(Long.MAX_VALUE))
        && sound.stream().allMatch(tx -> rules.stream().allMatch(rule -> rule.canRun(tx)));
  }

  List<Transaction> decode(List<ByteString> block) {
    return block.parallelStream().map(decoded::decode).toList();
  }

  /** The height of the next block, and the earliest time that it can have. */
  public BlockTime nextBlock() {
    return requireNonNull(pending, "the chain has not started").nextBlock();
  }

  /** It waits for no check. One that is running counts as having come before the commit. */
  void reset(StateView latest, List<ByteString> lastBlock) {
    decoded.forget(lastBlock);
    StateView committed = new ReadCache(latest);
    BlockTime last = ChainState.LAST_BLOCK.get(committed);
    pending =
        new Pending(
            committed,
            lastBlock,
            new Overlay(committed),
            new BlockTime(last.height() + 1, last.timeMillis() + 1),
            ChainState.maxGas(committed));
  }

  /** No message is tried on a state that the next block has yet to migrate. */
  private GasRoom.Count gasCount(Pending now) {
    if (now.maxGas().isPresent()) {
      return GasRoom.Count.WANTED;
    }
    boolean migrates = ChainState.IDENTITY.get(now.committed()).appVersion() < appVersion;
    return migrates ? GasRoom.Count.LIMIT : GasRoom.Count.USED;
  }

  private Context nextBlockOver(State state, Pending now) {
    return Context.ofBlock(txRules, state, now.nextBlock(), now.maxGas());
  }
}
