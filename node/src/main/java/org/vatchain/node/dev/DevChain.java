package org.vatchain.node.dev;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.abci.Application;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.CommittedBlock;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.RequestCommit;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.Response;
import org.vatchain.proto.comet.Block;
import org.vatchain.proto.comet.ConsensusParams;
import org.vatchain.proto.comet.Header;

/**
 * A stand-in for CometBFT: one mempool and a clock, driving the application through ABCI. Once
 * started, it makes a block as soon as a transaction arrives, and otherwise once each block time.
 * Its monitor is held while a block is made.
 */
public final class DevChain implements AutoCloseable {
  /** How long a block waits for company after its first transaction. */
  private static final Duration GATHERING_TIME = Duration.ofMillis(20);

  /** Work may take several blocks, and whoever sent it need not wait for the clock. */
  private static final int HURRIED_BLOCKS = 10;

  /** A vat that never falls quiet must not keep a caller waiting for ever. */
  public static final int SETTLING_BLOCKS_MAX = 200;

  private final Chain chain;
  private final JsonNode genesis;
  private final DevClock clock;
  private final DevHistory history = new DevHistory();
  private final DevMempool mempool;
  private final List<Consumer<DevBlock>> observers = new CopyOnWriteArrayList<>();
  private final Semaphore arrivals = new Semaphore(0);
  private final ExecutorService ticker =
      Executors.newSingleThreadExecutor(Daemons.named("dev-clock"));
  private @Nullable Application application;
  private ByteString genesisHash = ByteString.EMPTY;
  private int hurriedBlocksLeft;
  private boolean quiet;
  private volatile boolean ticking;
  private volatile boolean closed;

  public DevChain(Chain chain, Path genesisJson, InstantSource time) {
    this.chain = chain;
    this.clock = new DevClock(time);
    this.mempool = new DevMempool(chain.mempool(), history);
    this.genesis = Json.parse(genesisJson.toString(), TextFiles.read(genesisJson));
    if (chainId().isEmpty()) {
      throw new BadInput(genesisJson + " has no chain_id");
    }
    chain.announcer().addObserver(this::hurryIfUnfinished);
  }

  public String chainId() {
    return genesis.path("chain_id").asText();
  }

  public JsonNode genesis() {
    return genesis;
  }

  public DevHistory history() {
    return history;
  }

  public DevMempool mempool() {
    return mempool;
  }

  /** Adds a listener, which hears of each block once it is committed, and must be quick. */
  public void addObserver(Consumer<DevBlock> observer) {
    observers.add(observer);
  }

  /**
   * Makes a block, so that queries have a state to read. Until {@link #tick} is called, a
   * transaction then runs to its end as it is offered.
   */
  public synchronized void start(Application started, AppServer server) {
    application = started;
    if (started.recover()) {
      commit();
    } else if (chain.tip().height() == 0) {
      genesisHash =
          call(Request.newBuilder().setInitChain(initChain())).getInitChain().getAppHash();
    }
    if (lastTime().isAfter(clock.now())) {
      clock.set(lastTime());
    }
    if (!server.stopped().isDone()) {
      makeBlock();
    }
  }

  /** Goes on making blocks until stopped. */
  public void tick(Duration blockTime, AppServer server) {
    CompletableFuture<Void> stopped = server.stopped();
    ticking = true;
    ticker.execute(
        () -> {
          try {
            while (awaitNextBlock(blockTime) && !stopped.isDone()) {
              makeBlock();
            }
          } catch (RuntimeException | Error e) {
            server.fail(e);
          }
        });
  }

  /**
   * Gives the application's verdict. A repeated transaction, or no room, is an {@link SdkError}.
   */
  public ExecTxResult offer(ByteString tx) {
    ExecTxResult verdict = mempool.admit(tx);
    if (verdict.getCode() == 0) {
      arrivals.release();
      if (!ticking) {
        settle();
      }
    }
    return verdict;
  }

  /** Moves time on in one step, and gives the block after which all that fell due is done. */
  public synchronized DevBlock advanceTime(Duration step) {
    clock.advance(step);
    settle();
    return history.block(0);
  }

  /** Whether another block would do more, though no transaction came and no time passed. */
  public synchronized boolean isRestless() {
    return !quiet;
  }

  /** Lets the block that is being made finish. */
  @Override
  public void close() {
    closed = true;
    arrivals.release();
    ticker.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(ticker);
  }

  /** Goes on from a state that {@code swap} puts in place with its blocks, and gives the latest. */
  synchronized DevBlock returnTo(Supplier<List<DevBlock>> swap) {
    mempool.after(() -> reopen(() -> history.replaceWith(swap.get())), tx -> true);
    clock.set(lastTime());
    if (history.latest().isEmpty()) {
      makeBlock();
    }
    return history.block(0);
  }

  /** Runs {@code work} with the stores closed, and gives the block that they were left at. */
  synchronized DevBlock whileClosed(Runnable work) {
    mempool.after(() -> reopen(work), tx -> false);
    return history.block(0);
  }

  /** The stores are opened again even if the work fails, as for want of room. */
  private void reopen(Runnable work) {
    FutureTask<Void> attempt = new FutureTask<>(work, null);
    chain.replaceState(attempt);
    chain.prepare();
    Futures.getUnchecked(attempt);
  }

  private synchronized void settle() {
    int blocks = 0;
    do {
      makeBlock();
    } while (!quiet && !closed && ++blocks < SETTLING_BLOCKS_MAX);
  }

  private void hurryIfUnfinished(CommittedBlock block) {
    quiet = block.output().idle();
    hurriedBlocksLeft = quiet ? 0 : block.txs() > 0 ? HURRIED_BLOCKS : hurriedBlocksLeft - 1;
    if (hurriedBlocksLeft > 0) {
      arrivals.release();
    }
  }

  private boolean awaitNextBlock(Duration blockTime) {
    if (Uninterruptibles.tryAcquireUninterruptibly(arrivals, blockTime)) {
      Uninterruptibles.sleepUninterruptibly(GATHERING_TIME);
    }
    arrivals.drainPermits();
    return !closed;
  }

  private synchronized void makeBlock() {
    List<ByteString> txs = chain.mempool().propose(mempool.waiting(), Long.MAX_VALUE);
    Block proposed = DevValidator.propose(nextHeader(), txs, history.latest());
    RequestFinalizeBlock.Builder request =
        RequestFinalizeBlock.newBuilder()
            .setHeight(proposed.getHeader().getHeight())
            .setTime(proposed.getHeader().getTime())
            .addAllTxs(txs);
    Response finalized = call(Request.newBuilder().setFinalizeBlock(request));
    DevBlock block = DevValidator.decide(proposed, finalized.getFinalizeBlock());
    mempool.after(
        () -> {
          commit();
          history.add(block);
        },
        Set.copyOf(txs)::contains);
    observers.forEach(observer -> observer.accept(block));
  }

  /** Block time never falls, whatever the machine's clock does. */
  private Header.Builder nextHeader() {
    Chain.Tip tip = chain.tip();
    return Header.newBuilder()
        .setVersion(Header.Version.newBuilder().setApp(tip.appVersion()))
        .setChainId(chainId())
        .setHeight(tip.height() + 1)
        .setTime(Timestamps.fromMillis(Comparators.max(clock.now(), lastTime()).toEpochMilli()))
        .setConsensusHash(CometBytes.digest(blockLimits().toByteString()))
        .setAppHash(tip.height() == 0 ? genesisHash : tip.appHash());
  }

  private Instant lastTime() {
    return Instant.ofEpochMilli(chain.mempool().nextBlock().timeMillis() - 1);
  }

  private RequestInitChain.Builder initChain() {
    return RequestInitChain.newBuilder()
        .setChainId(chainId())
        .setTime(Timestamps.fromMillis(clock.now().toEpochMilli()))
        .setInitialHeight(1)
        .setConsensusParams(
            ConsensusParams.newBuilder().setBlock(blockLimits().toBuilder().clearMaxBytes()))
        .setAppStateBytes(ByteString.copyFromUtf8(genesis.path("app_state").toString()));
  }

  private ConsensusParams.Block blockLimits() {
    JsonNode limits = genesis.at("/consensus_params/block");
    return ConsensusParams.Block.newBuilder()
        .setMaxBytes(limits.path("max_bytes").asLong())
        .setMaxGas(limits.path("max_gas").asLong())
        .build();
  }

  private void commit() {
    call(Request.newBuilder().setCommit(RequestCommit.getDefaultInstance()));
  }

  @CanIgnoreReturnValue
  private Response call(Request.Builder request) {
    Response response = requireNonNull(application, "it has not started").answer(request.build());
    if (response.hasException()) {
      throw new LocalFault(response.getException().getError());
    }
    return response;
  }
}
