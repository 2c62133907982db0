package org.vatchain.app.abci;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.query.Queries;
import org.vatchain.app.release.Version;
import org.vatchain.app.snapshot.StateSync;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Text;
import org.vatchain.modules.upgrade.UpgradeNeeded;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.RequestApplySnapshotChunk;
import org.vatchain.proto.abci.RequestCheckTx;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInfo;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.RequestOfferSnapshot;
import org.vatchain.proto.abci.RequestPrepareProposal;
import org.vatchain.proto.abci.Response;
import org.vatchain.proto.abci.ResponseApplySnapshotChunk;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.abci.ResponseCommit;
import org.vatchain.proto.abci.ResponseEcho;
import org.vatchain.proto.abci.ResponseException;
import org.vatchain.proto.abci.ResponseExtendVote;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseFlush;
import org.vatchain.proto.abci.ResponseInfo;
import org.vatchain.proto.abci.ResponseInitChain;
import org.vatchain.proto.abci.ResponseOfferSnapshot;
import org.vatchain.proto.abci.ResponsePrepareProposal;
import org.vatchain.proto.abci.ResponseProcessProposal;
import org.vatchain.proto.abci.ResponseVerifyVoteExtension;
import org.vatchain.proto.abci.Snapshot;

/** Answers each ABCI request, from any thread. A failure that reaches this stops the node. */
public final class Application {
  private static final Logger LOG = LoggerFactory.getLogger(Application.class);
  private static final Pattern OTHER_DIALECT = Pattern.compile("v?(0\\.3[0-7]|[1-9][0-9]*)\\..*");
  private static final Duration LAST_GOSSIP = Duration.ofSeconds(2);

  private final Chain chain;
  private final AppConfig config;
  private final Queries queries;
  private final @Nullable RequestLog requests;
  private final CompletableFuture<Void> stopped;
  private final StateSync stateSync;
  private volatile Optional<RestoreProgress> restore = Optional.empty();

  /**
   * Makes an application.
   *
   * @param requests needed unless the caller starts again with a handshake whenever this does
   * @param stopped is completed at halt-height, and exceptionally by a failure
   */
  public Application(
      Chain chain,
      AppConfig config,
      Queries queries,
      StateSync stateSync,
      @Nullable RequestLog requests,
      CompletableFuture<Void> stopped) {
    this.chain = chain;
    this.config = config;
    this.queries = queries;
    this.stateSync = stateSync;
    this.requests = requests;
    this.stopped = stopped;
  }

  /** Runs again what a crash lost, and says whether a block now waits for its Commit. */
  @CanIgnoreReturnValue
  public boolean recover() {
    return requests != null && requests.replay(chain);
  }

  /** The snapshot that this node is restoring, until it commits a block of its own. */
  public Optional<RestoreProgress> restore() {
    return restore;
  }

  /** Gives the matching response, or an exception that names the cause. */
  public Response answer(Request request) {
    if (stopped.isCompletedExceptionally()) {
      return exception("vatd has stopped");
    }
    try {
      return dispatch(request);
    } catch (RuntimeException | Error e) {
      if (e instanceof UpgradeNeeded) {
        letPeersDecideThisBlock();
      }
      stopped.completeExceptionally(e);
      return exception(
          e instanceof BadInput || e instanceof LocalFault
              ? String.valueOf(e.getMessage())
              : e.toString());
    }
  }

  /** Refuses a peer that speaks another ABCI. The node carries on, and waits for the right one. */
  static Response wrongDialect(String evidence) {
    String problem = evidence + "; vatd speaks ABCI 2.0, and needs CometBFT 0.38, 0.39 or 0.40";
    LOG.error("refused a connection: {}", problem);
    return exception(problem);
  }

  private Response dispatch(Request request) {
    Response.Builder response = Response.newBuilder();
    return switch (request.getValueCase()) {
      case ECHO ->
          response
              .setEcho(ResponseEcho.newBuilder().setMessage(request.getEcho().getMessage()))
              .build();
      case FLUSH -> response.setFlush(ResponseFlush.getDefaultInstance()).build();
      case INFO -> info(request.getInfo());
      case INIT_CHAIN -> response.setInitChain(initChain(request.getInitChain())).build();
      case QUERY -> response.setQuery(queries.answer(request.getQuery())).build();
      case CHECK_TX -> response.setCheckTx(checkTx(request.getCheckTx())).build();
      case PREPARE_PROPOSAL ->
          response.setPrepareProposal(prepare(request.getPrepareProposal())).build();
      case PROCESS_PROPOSAL ->
          response
              .setProcessProposal(
                  ResponseProcessProposal.newBuilder()
                      .setStatus(
                          verdict(
                              chain.mempool().accepts(request.getProcessProposal().getTxsList()))))
              .build();
      case EXTEND_VOTE -> response.setExtendVote(ResponseExtendVote.getDefaultInstance()).build();
      case VERIFY_VOTE_EXTENSION ->
          response
              .setVerifyVoteExtension(
                  ResponseVerifyVoteExtension.newBuilder()
                      .setStatus(
                          verdict(request.getVerifyVoteExtension().getVoteExtension().isEmpty())))
              .build();
      case FINALIZE_BLOCK ->
          response.setFinalizeBlock(finalizeBlock(request.getFinalizeBlock())).build();
      case COMMIT -> response.setCommit(commit()).build();
      case LIST_SNAPSHOTS -> response.setListSnapshots(stateSync.provider().list()).build();
      case LOAD_SNAPSHOT_CHUNK ->
          response
              .setLoadSnapshotChunk(stateSync.provider().load(request.getLoadSnapshotChunk()))
              .build();
      case OFFER_SNAPSHOT -> response.setOfferSnapshot(offer(request.getOfferSnapshot())).build();
      case APPLY_SNAPSHOT_CHUNK ->
          response.setApplySnapshotChunk(apply(request.getApplySnapshotChunk())).build();
      case VALUE_NOT_SET -> wrongDialect(describeUnknown(request));
    };
  }

  private Response info(RequestInfo request) {
    if (OTHER_DIALECT.matcher(request.getVersion()).matches()) {
      return wrongDialect("it is CometBFT " + Text.quote(request.getVersion()));
    }
    Chain.Tip tip = chain.tip();
    return Response.newBuilder()
        .setInfo(
            ResponseInfo.newBuilder()
                .setData(Version.NAME)
                .setVersion(Version.RELEASE)
                .setAppVersion(tip.appVersion())
                .setLastBlockHeight(tip.height())
                .setLastBlockAppHash(tip.appHash()))
        .build();
  }

  private synchronized ResponseInitChain initChain(RequestInitChain request) {
    ResponseInitChain response = chain.initChain(request);
    if (requests != null) {
      requests.record(request);
    }
    return response;
  }

  private ResponseCheckTx checkTx(RequestCheckTx request) {
    ExecTxResult result =
        chain.mempool().check(request.getTx(), request.getType() == RequestCheckTx.Type.RECHECK);
    return ResponseCheckTx.newBuilder()
        .setCode(result.getCode())
        .setCodespace(result.getCodespace())
        .setLog(result.getLog())
        .setGasWanted(result.getGasWanted())
        .setGasUsed(result.getGasUsed())
        .build();
  }

  private ResponsePrepareProposal prepare(RequestPrepareProposal request) {
    return ResponsePrepareProposal.newBuilder().addAllTxs(chain.propose(request)).build();
  }

  private synchronized ResponseFinalizeBlock finalizeBlock(RequestFinalizeBlock request) {
    ResponseFinalizeBlock response = chain.finalizeBlock(request);
    stateSync.provider().withholdSnapshotsThatSpan(request);
    if (requests != null) {
      requests.record(request);
    }
    return response;
  }

  private synchronized ResponseCommit commit() {
    stateSync.joiner().committing();
    chain.commit();
    restore = Optional.empty();
    stateSync.provider().committed();
    long height = chain.tip().height();
    if (height == config.get(AppConfig.HALT_HEIGHT)) {
      LOG.info("stopping at halt-height {}", height);
      letPeersDecideThisBlock();
      stopped.complete(null);
    }
    long keepFrom = Retention.keepFrom(height, config.get(AppConfig.MIN_RETAIN_BLOCKS));
    return ResponseCommit.newBuilder()
        .setRetainHeight(Math.min(keepFrom, stateSync.provider().oldestBlockNeeded()))
        .build();
  }

  /**
   * CometBFT gossips while it waits for an answer. If the validators that decide a last block left
   * at once, the other nodes would lack their votes, and so never get there.
   */
  private static void letPeersDecideThisBlock() {
    Uninterruptibles.sleepUninterruptibly(LAST_GOSSIP);
  }

  private ResponseOfferSnapshot offer(RequestOfferSnapshot request) {
    ResponseOfferSnapshot response = stateSync.joiner().offer(request);
    Snapshot offered = request.getSnapshot();
    restore =
        response.getResult() == ResponseOfferSnapshot.Result.ACCEPT
            ? Optional.of(RestoreProgress.begin(offered.getHeight(), offered.getChunks()))
            : Optional.empty();
    return response;
  }

  private ResponseApplySnapshotChunk apply(RequestApplySnapshotChunk request) {
    ResponseApplySnapshotChunk response = stateSync.joiner().apply(request);
    restore =
        switch (response.getResult()) {
          case ACCEPT -> restore.map(RestoreProgress::advance);
          case RETRY -> restore;
          default -> Optional.empty();
        };
    return response;
  }

  private static ResponseProcessProposal.Status verdict(boolean accept) {
    return accept ? ResponseProcessProposal.Status.ACCEPT : ResponseProcessProposal.Status.REJECT;
  }

  private static String describeUnknown(Request request) {
    int number = request.getUnknownFields().asMap().keySet().stream().findFirst().orElse(0);
    String known =
        ImmutableMap.of(4, "SetOption", 7, "BeginBlock", 9, "DeliverTx", 10, "EndBlock")
            .get(number);
    return known == null
        ? "it sent the unknown request " + number
        : "it sent " + known + ", as CometBFT 0.34 and 0.37 do";
  }

  private static Response exception(String error) {
    return Response.newBuilder()
        .setException(ResponseException.newBuilder().setError(error))
        .build();
  }
}
