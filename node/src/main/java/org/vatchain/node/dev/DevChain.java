package org.vatchain.node.dev;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import io.grpc.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.vatchain.app.abci.Application;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.CommittedBlock;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.query.Consensus;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.TxRun;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.RequestCommit;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.Response;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.blocks.GetBlockResponse;
import org.vatchain.proto.blocks.GetValidatorSetResponse;
import org.vatchain.proto.comet.ConsensusParams;
import org.vatchain.proto.comet.DefaultNodeInfo;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.LightBlock;
import org.vatchain.proto.comet.SignedHeader;

/**
 * A stand-in for CometBFT: one mempool and a clock, driving the application through ABCI. It makes
 * a block as soon as a transaction arrives, and otherwise once each block time.
 */
public final class DevChain implements Consensus, AutoCloseable {
  private static final int MEMPOOL_TXS_MAX = 5000;
  private static final long MEMPOOL_BYTES_MAX = 64 << 20;

  /** How long a block waits for company after its first transaction. */
  private static final Duration GATHERING_TIME = Duration.ofMillis(20);

  /** A long delivery takes several blocks, and whoever sent it need not wait for the clock. */
  private static final int HURRIED_BLOCKS = 10;

  private final Chain chain;
  private final Duration blockTime;
  private final RequestInitChain genesis;
  private final DevHistory history = new DevHistory();
  private final Semaphore arrivals = new Semaphore(0);
  private final ExecutorService clock =
      Executors.newSingleThreadExecutor(Daemons.named("dev-clock"));

  /** In order of arrival. Its monitor keeps new transactions out during a commit and recheck. */
  private final Set<ByteString> mempool = new LinkedHashSet<>();

  private int hurriedBlocksLeft;
  private long mempoolBytes;
  private volatile boolean closed;

  public DevChain(Chain chain, Path genesisJson, Duration blockTime) {
    this.chain = chain;
    this.blockTime = blockTime;
    JsonNode document = Json.parse(genesisJson.toString(), TextFiles.read(genesisJson));
    if (document.path("chain_id").asText().isEmpty()) {
      throw new BadInput(genesisJson + " has no chain_id");
    }
    this.genesis =
        RequestInitChain.newBuilder()
            .setChainId(document.path("chain_id").asText())
            .setTime(Timestamps.now())
            .setInitialHeight(1)
            .setConsensusParams(
                ConsensusParams.newBuilder()
                    .setBlock(
                        ConsensusParams.Block.newBuilder()
                            .setMaxGas(document.at("/consensus_params/block/max_gas").asLong())))
            .setAppStateBytes(ByteString.copyFromUtf8(document.path("app_state").toString()))
            .build();
  }

  /** Makes a block, so that queries have a state to read, and goes on making them until stopped. */
  public void start(Application application, AppServer server) {
    CompletableFuture<Void> stopped = server.stopped();
    chain.announcer().addObserver(this::hurryIfUnfinished);
    if (application.recover()) {
      call(application, Request.newBuilder().setCommit(RequestCommit.getDefaultInstance()));
    } else if (chain.tip().height() == 0) {
      call(application, Request.newBuilder().setInitChain(genesis));
    }
    if (!stopped.isDone()) {
      makeBlock(application);
    }
    clock.execute(
        () -> {
          try {
            while (awaitNextBlock() && !stopped.isDone()) {
              makeBlock(application);
            }
          } catch (RuntimeException | Error e) {
            server.fail(e);
          }
        });
  }

  @Override
  public ResponseCheckTx broadcast(ByteString tx) {
    ExecTxResult verdict = admit(tx);
    return ResponseCheckTx.newBuilder()
        .setCode(verdict.getCode())
        .setCodespace(verdict.getCodespace())
        .setLog(verdict.getLog())
        .build();
  }

  @Override
  public Optional<Included> find(Hash tx) {
    return history.find(tx);
  }

  @Override
  public Found search(String query, long page, int limit, boolean descending) {
    throw Status.UNIMPLEMENTED
        .withDescription("the dev chain has no index of events; a testnet has")
        .asRuntimeException();
  }

  @Override
  public GetBlockResponse block(long height) {
    return history.block(height);
  }

  @Override
  public GetValidatorSetResponse validators(long height) {
    return GetValidatorSetResponse.newBuilder()
        .setBlockHeight(block(height).getBlock().getHeader().getHeight())
        .build();
  }

  @Override
  public LightBlock lightBlock(long height) {
    Header unsigned = block(height).getBlock().getHeader();
    return LightBlock.newBuilder()
        .setSignedHeader(SignedHeader.newBuilder().setHeader(unsigned))
        .build();
  }

  @Override
  public DefaultNodeInfo nodeInfo() {
    return DefaultNodeInfo.newBuilder().setNetwork(genesis.getChainId()).setMoniker("dev").build();
  }

  @Override
  public boolean isSyncing() {
    return false;
  }

  /** Lets the block that is being made finish. */
  @Override
  public void close() {
    closed = true;
    arrivals.release();
    clock.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(clock);
  }

  private ExecTxResult admit(ByteString tx) {
    synchronized (mempool) {
      if (mempool.contains(tx) || history.find(Hash.of(tx.toByteArray())).isPresent()) {
        return TxRun.refusal(ErrorCode.TX_IN_MEMPOOL.because("tx already exists in cache"));
      } else if (mempool.size() >= MEMPOOL_TXS_MAX || mempoolBytes >= MEMPOOL_BYTES_MAX) {
        return TxRun.refusal(
            ErrorCode.MEMPOOL_FULL.because(mempool.size() + " transactions are waiting"));
      }
      ExecTxResult verdict = chain.mempool().check(tx, false);
      if (verdict.getCode() == 0) {
        mempool.add(tx);
        mempoolBytes += tx.size();
        arrivals.release();
      }
      return verdict;
    }
  }

  private void hurryIfUnfinished(CommittedBlock block) {
    hurriedBlocksLeft = block.txs() > 0 ? HURRIED_BLOCKS : hurriedBlocksLeft - 1;
    if (block.output().idle()) {
      hurriedBlocksLeft = 0;
    } else if (hurriedBlocksLeft > 0) {
      arrivals.release();
    }
  }

  private boolean awaitNextBlock() {
    if (Uninterruptibles.tryAcquireUninterruptibly(arrivals, blockTime)) {
      Uninterruptibles.sleepUninterruptibly(GATHERING_TIME);
    }
    arrivals.drainPermits();
    return !closed;
  }

  private void makeBlock(Application application) {
    List<ByteString> candidates;
    synchronized (mempool) {
      candidates = List.copyOf(mempool);
    }
    Header header = nextHeader();
    List<ByteString> txs = chain.mempool().propose(candidates, Long.MAX_VALUE);
    RequestFinalizeBlock.Builder block =
        RequestFinalizeBlock.newBuilder()
            .setHeight(header.getHeight())
            .setTime(header.getTime())
            .addAllTxs(txs);
    Response finalized = call(application, Request.newBuilder().setFinalizeBlock(block));
    synchronized (mempool) {
      call(application, Request.newBuilder().setCommit(RequestCommit.getDefaultInstance()));
      history.add(header, txs, finalized.getFinalizeBlock().getTxResultsList());
      txs.forEach(mempool::remove);
      mempool.removeIf(tx -> chain.mempool().check(tx, true).getCode() != 0);
      mempoolBytes = mempool.stream().mapToLong(ByteString::size).sum();
    }
  }

  /** Block time only rises, whatever the machine's clock does. */
  private Header nextHeader() {
    Chain.Tip tip = chain.tip();
    long timeMillis =
        Math.max(System.currentTimeMillis(), chain.mempool().nextBlock().timeMillis());
    return Header.newBuilder()
        .setChainId(genesis.getChainId())
        .setHeight(tip.height() + 1)
        .setTime(Timestamps.fromMillis(timeMillis))
        .setAppHash(tip.appHash())
        .build();
  }

  @CanIgnoreReturnValue
  private static Response call(Application application, Request.Builder request) {
    Response response = application.answer(request.build());
    if (response.hasException()) {
      throw new LocalFault(response.getException().getError());
    }
    return response;
  }
}
