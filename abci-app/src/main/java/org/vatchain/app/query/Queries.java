package org.vatchain.app.query;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CaseFormat;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Cleanup;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.net.ByteBudget;
import org.vatchain.app.release.Version;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreView;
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

  /** Above the longest key of any store. */
  private static final int KEY_BYTES_MAX = 4096;

  /** Over gRPC, CometBFT stops at an answer of 4 MiB. */
  private static final int ABCI_ANSWER_BYTES_MAX = 4_000_000;

  /** One would have CometBFT call back while it waits, and the other could nest itself. */
  private static final ImmutableSet<String> NOT_OVER_ABCI =
      ImmutableSet.of(
          "cosmos.tx.v1beta1.Service/BroadcastTx",
          "cosmos.base.tendermint.v1beta1.Service/ABCIQuery");

  private static final int ERROR_CHARS_MAX = 1100;
  private static final long UNSENT_BYTES_MAX = 32 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Queries.class);
  private static final Pattern STORE_PATH = Pattern.compile("/?store/([^/]*)/key");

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
      Matcher store = STORE_PATH.matcher(request.getPath());
      ResponseQuery.Builder response =
          store.matches()
              ? turns.ordinary(() -> readKey(store.group(1), request, context.state()))
              : callMethod(request, context);
      return response.setHeight(heightOf(context)).build();
    } catch (RuntimeException e) {
      SdkError refusal = e instanceof SdkError refused ? refused : refusal(status(e));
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
      throw status(e).asRuntimeException();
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

  private static ResponseQuery.Builder readKey(String name, RequestQuery request, StoreView state) {
    StoreKey store =
        state.stores().stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow(
                () -> ErrorCode.UNKNOWN_REQUEST.because("no such store: " + Text.quote(name)));
    if (request.getData().isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("the key must not be empty");
    } else if (request.getData().size() > KEY_BYTES_MAX) {
      throw ErrorCode.INVALID_REQUEST.because("the key is over " + KEY_BYTES_MAX + " bytes");
    }
    Bytes key = Bytes.wrap(request.getData().toByteArray());
    Bytes value = requireNonNullElse(state.get(store.qualify(key)), Bytes.EMPTY);
    ResponseQuery.Builder response =
        ResponseQuery.newBuilder()
            .setKey(request.getData())
            .setValue(ByteString.copyFrom(value.array()));
    return request.getProve() ? response.setProofOps(state.prove(store, key)) : response;
  }

  private static long parseHeight(@Nullable String header) {
    Long height = header == null ? Long.valueOf(0) : Longs.tryParse(header.strip());
    if (height == null) {
      throw new BadInput(HEIGHT_HEADER + " must be a number");
    }
    return height;
  }

  /** Its words may quote the request, and travel in a header. */
  private static Status status(RuntimeException failure) {
    Status status = classify(failure);
    return status.withDescription(
        Text.shorten(Strings.nullToEmpty(status.getDescription()), ERROR_CHARS_MAX));
  }

  private static Status classify(RuntimeException failure) {
    if (failure instanceof StatusRuntimeException known) {
      return known.getStatus();
    } else if (failure instanceof BadInput || failure instanceof SdkError) {
      return Status.INVALID_ARGUMENT.withDescription(failure.getMessage());
    }
    LOG.error("a query failed", failure);
    return Status.INTERNAL.withDescription("the query failed; the node's log says why");
  }

  /** As the SDK words a gRPC status for ABCI. CosmJS matches on it. */
  private static SdkError refusal(Status status) {
    ErrorCode code =
        switch (status.getCode()) {
          case NOT_FOUND -> ErrorCode.KEY_NOT_FOUND;
          case INVALID_ARGUMENT -> ErrorCode.INVALID_REQUEST;
          default -> ErrorCode.UNKNOWN_REQUEST;
        };
    String name = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, status.getCode().name());
    return code.because("rpc error: code = " + name + " desc = " + status.getDescription());
  }
}
