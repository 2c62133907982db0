package org.vatchain.app.net;

import com.google.common.collect.ImmutableMap;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.eclipse.jetty.util.thread.Scheduler;
import org.eclipse.jetty.websocket.server.ServerWebSocketContainer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.text.Text;

/**
 * A running HTTP server. No thread waits for a client: a request is gathered without one, answered
 * on one, and the answer is sent without one. Every failure is JSON.
 */
public final class RestListener implements Listener {
  /** Answers a whole request. It may throw {@link BadInput} or a gRPC status. */
  public interface Service {
    RestReply answer(RestRequest request);

    /** What every response has, also one to a request that is not HTTP. */
    ImmutableMap<String, String> commonHeaders();

    default Origins origins() {
      return Origins.OWN;
    }

    /** What makes the peer of each WebSocket at {@code /websocket}, if the service has those. */
    default Optional<Function<Consumer<String>, WebSocketLink.Peer>> webSockets() {
      return Optional.empty();
    }
  }

  /**
   * What the listener may spend.
   *
   * @param threads how many requests are answered at once
   * @param unsentAnswers for those that clients are slow to take
   * @param patience for a request's head, and again for its body. An answer has twice as long
   */
  public record Limits(
      int threads, int bodyBytesMax, ByteBudget unsentAnswers, Duration patience) {}

  private static final Logger LOG = LoggerFactory.getLogger(RestListener.class);
  private static final Status FOREIGN_PAGE =
      Status.PERMISSION_DENIED.withDescription(
          "only pages on localhost may call this, unless app.toml sets api.cors");
  private static final Status FOREIGN_HOST =
      Status.PERMISSION_DENIED.withDescription(
          "the Host must be localhost or an IP address, unless app.toml sets api.cors");
  private static final int HEAD_BYTES_MAX = 32 << 10;
  private static final long BODIES_BYTES_MAX = 16 << 20;
  private static final int TRANSPORT_THREADS_MAX = 8;

  /** Each thread that writes to a socket keeps a native buffer as large as its largest write. */
  private static final int WRITE_BYTES_MAX = 64 << 10;

  private final Service service;
  private final Limits limits;
  private final ByteBudget bodies = new ByteBudget(BODIES_BYTES_MAX);
  private final Server server;
  private final ServerConnector connector;
  private final RestConnections connections;

  /** Its queue has at most one request for each connection. */
  private final ExecutorService threads;

  public RestListener(InetSocketAddress address, Service service, Limits limits)
      throws IOException {
    this.service = service;
    this.limits = limits;
    threads = Executors.newFixedThreadPool(limits.threads(), Daemons.named("rest"));
    Scheduler scheduler = new ScheduledExecutorScheduler("rest-deadlines", true);
    connections = new RestConnections(scheduler, limits.patience());
    server = new Server(transportThreads(), scheduler, null);
    connector = new ServerConnector(server, 1, 1, http());
    connector.setHost(address.getAddress().getHostAddress());
    connector.setPort(address.getPort());
    connector.setAcceptQueueSize(ConnectionLimit.CONNECTIONS_MAX);
    connector.setIdleTimeout(0);
    connector.addBean(connections);
    server.addConnector(connector);
    server.setErrorHandler(this::refuse);
    Optional<ServerWebSocketContainer> sockets = service.webSockets().map(this::upgrader);
    server.setHandler(
        new Handler.Abstract.NonBlocking() {
          @Override
          public boolean handle(Request request, Response response, Callback done) {
            if (service.origins().refusesHost(request, address.getHostString())) {
              send(RestReply.failure(FOREIGN_HOST), response, done);
            } else if (service.origins().refuses(request)) {
              send(RestReply.failure(FOREIGN_PAGE), response, done);
            } else if (sockets.isEmpty() || !sockets.get().handle(request, response, done)) {
              receive(request, response, done);
            }
            return true;
          }
        });
    connector.open();
    LifeCycle.start(server);
  }

  @Override
  public int port() {
    return connector.getLocalPort();
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
    threads.shutdown();
  }

  private static QueuedThreadPool transportThreads() {
    QueuedThreadPool pool = new QueuedThreadPool(TRANSPORT_THREADS_MAX, 3);
    pool.setName("rest-transport");
    pool.setDaemon(true);
    return pool;
  }

  private static HttpConnectionFactory http() {
    HttpConfiguration http = new HttpConfiguration();
    http.setRequestHeaderSize(HEAD_BYTES_MAX);
    http.setSendServerVersion(false);
    // Each connection would keep one.
    http.setHeaderCacheSize(0);
    return new HttpConnectionFactory(http);
  }

  private ServerWebSocketContainer upgrader(Function<Consumer<String>, WebSocketLink.Peer> opener) {
    ServerWebSocketContainer sockets = ServerWebSocketContainer.ensure(server);
    sockets.setIdleTimeout(Duration.ZERO);
    sockets.setMaxTextMessageSize(limits.bodyBytesMax());
    sockets.addMapping(
        "/websocket", (request, response, done) -> new WebSocketLink(threads, opener));
    return sockets;
  }

  private void receive(Request request, Response response, Callback done) {
    Connection connection = request.getConnectionMetaData().getConnection();
    RestBody body = new RestBody(bodies, limits.bodyBytesMax());
    Runnable respond = () -> send(answer(request, body), response, done);
    connections.awaitRequest(connection);
    Content.copy(
        request,
        body,
        Callback.from(
            () -> {
              connections.awaitNode(connection);
              threads.execute(respond);
            },
            failure -> {
              body.close();
              done.failed(failure);
            }));
  }

  private RestReply answer(Request head, RestBody body) {
    try (body) {
      return service.answer(new RestRequest(head, body.whole()));
    } catch (BadInput e) {
      return RestReply.failure(Status.INVALID_ARGUMENT.withDescription(e.getMessage()));
    } catch (StatusRuntimeException e) {
      return RestReply.failure(e.getStatus());
    } catch (RuntimeException | Error e) {
      LOG.error("a REST request failed", e);
      return RestReply.failure(Status.INTERNAL.withDescription("the node's log says why"));
    }
  }

  /** Answers what the server could not read as HTTP. */
  private boolean refuse(Request request, Response response, Callback done) {
    int httpStatus = response.getStatus();
    Object cause = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
    Status status =
        Status.INVALID_ARGUMENT.withDescription(
            "the request cannot be read: "
                + Text.shorten(Objects.toString(cause, HttpStatus.getMessage(httpStatus)), 200));
    send(RestReply.failure(httpStatus, status), response, done);
    return true;
  }

  private void send(RestReply wanted, Response response, Callback done) {
    ByteBudget.Share unsent = limits.unsentAnswers().open();
    RestReply reply =
        unsent.grow(wanted.body().length) ? wanted : RestReply.failure(Busy.with("large answers"));
    response.setStatus(reply.httpStatus());
    service.commonHeaders().forEach(response.getHeaders()::put);
    service
        .origins()
        .allowed(response.getRequest())
        .ifPresent(
            origin ->
                response
                    .getHeaders()
                    .put(HttpHeader.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
                    .put(HttpHeader.VARY, "Origin"));
    reply.headers().forEach(response.getHeaders()::put);
    response.getHeaders().put(HttpHeader.CONTENT_LENGTH, reply.body().length);

    Connection connection = response.getRequest().getConnectionMetaData().getConnection();
    connections.awaitReading(connection);
    Runnable release =
        () -> {
          unsent.close();
          connections.awaitRequest(connection);
        };
    Content.copy(slices(reply.body()), response, Callback.from(release, done));
  }

  private static Content.Source slices(byte[] body) {
    return Content.Source.from(
        IntStream.iterate(0, start -> start < body.length, start -> start + WRITE_BYTES_MAX)
            .mapToObj(
                start ->
                    ByteBuffer.wrap(body, start, Math.min(WRITE_BYTES_MAX, body.length - start)))
            .toArray(ByteBuffer[]::new));
  }
}
