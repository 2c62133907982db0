package org.vatchain.app.query;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.IOException;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Cleanup;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.net.ByteBudget;
import org.vatchain.app.release.Version;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.tx.CountingParser;
import org.vatchain.proto.abci.RequestQuery;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.v1.DevGrpc;

/** Answers queries from any thread. None takes a lock that a block needs, or stops the node. */
public final class Queries {
  /** A response, and the height that it is from. */
  record Answer(Message message, long height) {}

  /** Above the largest transaction, which a request may hold. */
  static final int REQUEST_BYTES_MAX = 4 << 20;

  /** The gRPC and REST header that picks a height, and echoes it. */
  static final String HEIGHT_HEADER = "x-cosmos-block-height";

  /** Over gRPC, CometBFT stops at an answer of 4 MiB. */
  private static final int ABCI_ANSWER_BYTES_MAX = 4_000_000;

  /** One would have CometBFT call back while it waits, and the other could nest itself. */
  private static final ImmutableSet<String> NOT_OVER_ABCI =
      ImmutableSet.of(
          "cosmos.tx.v1beta1.Service/BroadcastTx",
          "cosmos.base.tendermint.v1beta1.Service/ABCIQuery");

  private static final long UNSENT_BYTES_MAX = 32 << 20;

  private final Chain chain;
  private final QueryRouter routes;
  private final Turns turns = new Turns();
  private final ReadWriteLock stores = new ReentrantReadWriteLock();
  private final Reads reads;
  private final ByteBudget unsentAnswers = new ByteBudget(UNSENT_BYTES_MAX);

  /**
   * Routes every method.
   *
   * @param showsConsoles whether any client may read what vats have logged, and not only the
   *     monitor
   */
  public Queries(Chain chain, AppConfig config, Consensus consensus, boolean showsConsoles) {
    this.chain = chain;
    routes = new QueryRouter(chain.modules().queries());
    VatchainQueries.addTo(routes, chain, config, showsConsoles);
    NodeQueries.addTo(routes, config);
    reads = new Reads(chain, config);
    reads.addTo(routes);
    TxService.addTo(routes, chain, consensus, turns, reads);
    BlockQueries.addTo(routes, consensus, this);
  }

  /**
   * Answers an ABCI query, whose path is a gRPC method, {@code /store/NAME/key} or {@code
   * /app/version}.
   */
  public ResponseQuery answer(RequestQuery request) {
    try (Cleanup turn = turn(request.getPath());
        QueryContext context = new QueryContext(chain::view, request.getHeight())) {
      Matcher store = StoreQuery.PATH.matcher(request.getPath());
      ResponseQuery.Builder response =
          store.matches()
              ? turns.ordinary(() -> StoreQuery.answer(store.group(1), request, context.state()))
              : callMethod(request, context);
      return response.setHeight(heightOf(context)).build();
    } catch (RuntimeException e) {
      SdkError refusal = QueryFailures.refusal(e);
      return ResponseQuery.newBuilder()
          .setCode(refusal.code().number())
          .setCodespace(refusal.code().codespace())
          .setLog(refusal.log())
          .setHeight(request.getHeight())
          .build();
    }
  }

  /**
   * Calls a gRPC method at the height in a header, if there is one. It fails with a status.
   *
   * @param bytes the size of what {@code reader} parses
   */
  Answer call(
      String method, int bytes, UnaryOperator<Message> reader, @Nullable String heightHeader) {
    try (Cleanup turn = turn(method);
        QueryContext context = new QueryContext(chain::view, parseHeight(heightHeader))) {
      return new Answer(run(route(method), bytes, reader, context), heightOf(context));
    } catch (RuntimeException e) {
      throw QueryFailures.status(e).asRuntimeException();
    }
  }

  /** Keeps queries out of the stores during some work, such as replacing them. */
  public <T> T pauseFor(Supplier<T> work) {
    stores.writeLock().lock();
    try {
      return work.get();
    } finally {
      stores.writeLock().unlock();
    }
  }

  /** The dev chain's controls take none, since they wait for the others to end. */
  private Cleanup turn(String method) {
    Cleanup turn = new Cleanup();
    if (!isDevControl(method)) {
      stores.readLock().lock();
      turn.<AutoCloseable>add(stores.readLock()::unlock);
    }
    return turn;
  }

  private static boolean isDevControl(String method) {
    return method.startsWith(DevGrpc.SERVICE_NAME + "/");
  }

  /** Reads a request of the prototype's kind from protobuf. */
  static UnaryOperator<Message> parsing(ByteString bytes) {
    return prototype -> {
      try {
        return new CountingParser().parse(prototype, bytes);
      } catch (IOException e) {
        throw new BadInput(
            "the data is not a " + prototype.getDescriptorForType().getFullName(), e);
      }
    };
  }

  /** How many a listener has, so that those which wait for a vat keep no other query waiting. */
  int threads() {
    return Turns.THREADS + reads.threadsMax();
  }

  Turns turns() {
    return turns;
  }

  /** The answers that clients are slow to take. */
  ByteBudget unsentAnswers() {
    return unsentAnswers;
  }

  private QueryRouter.Route route(String method) {
    return routes
        .find(method)
        .orElseThrow(
            () -> ErrorCode.UNKNOWN_REQUEST.because("unknown query path " + Text.quote(method)));
  }

  /** More may be added until a listener starts. */
  public QueryRouter routes() {
    return routes;
  }

  ModuleSet modules() {
    return chain.modules();
  }

  private long heightOf(QueryContext context) {
    return context.height().orElseGet(() -> chain.tip().height());
  }

  private ResponseQuery.Builder callMethod(RequestQuery request, QueryContext context) {
    String method = CharMatcher.is('/').trimLeadingFrom(request.getPath());
    if (method.equals("app/version")) {
      return ResponseQuery.newBuilder().setValue(ByteString.copyFromUtf8(Version.RELEASE));
    } else if (NOT_OVER_ABCI.contains(method) || isDevControl(method)) {
      throw ErrorCode.INVALID_REQUEST.because(method + " is served over gRPC and REST only");
    }
    ByteString data = request.getData();
    Message answer = run(route(method), data.size(), parsing(data), context);
    if (answer.getSerializedSize() > ABCI_ANSWER_BYTES_MAX) {
      throw ErrorCode.INVALID_REQUEST.because(
          "the answer is over " + ABCI_ANSWER_BYTES_MAX + " bytes; ask for less, or use gRPC");
    }
    return ResponseQuery.newBuilder().setValue(answer.toByteString());
  }

  private Message run(
      QueryRouter.Route route, int bytes, UnaryOperator<Message> reader, QueryContext context) {
    if (bytes > REQUEST_BYTES_MAX) {
      throw new BadInput("the request is over " + REQUEST_BYTES_MAX + " bytes");
    }
    Supplier<Message> work = () -> route.handler().apply(reader.apply(route.prototype()), context);
    return turns.largeIfOver(bytes, route.waits() ? work : () -> turns.ordinary(work));
  }

  private static long parseHeight(@Nullable String header) {
    Long height = header == null ? Long.valueOf(0) : Longs.tryParse(header.strip());
    if (height == null) {
      throw new BadInput(HEIGHT_HEADER + " must be a number");
    }
    return height;
  }
}
