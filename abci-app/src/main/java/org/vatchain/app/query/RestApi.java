package org.vatchain.app.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.protobuf.Message;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.net.Busy;
import org.vatchain.app.net.ByteBudget;
import org.vatchain.app.net.ConnectionLimit;
import org.vatchain.app.net.Listener;
import org.vatchain.app.net.Pages;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.query.RestRoute;

/** The queries over HTTP, at the SDK's paths and in its JSON, and the monitor's pages. */
public final class RestApi implements Listener {
  private static final Logger LOG = LoggerFactory.getLogger(RestApi.class);

  /** A page loads only what this listener serves, and no text can become markup or code. */
  private static final String PAGE_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  /** Wallets ask for these lists of an address. The chain has no staking, so each is empty. */
  private static final ImmutableMap<String, String> EMPTY_LISTS =
      ImmutableMap.of(
          "/cosmos/staking/v1beta1/delegations/[^/]+",
          "{\"delegation_responses\":[],\"pagination\":{\"next_key\":null,\"total\":\"0\"}}",
          "/cosmos/staking/v1beta1/delegators/[^/]+/unbonding_delegations",
          "{\"unbonding_responses\":[],\"pagination\":{\"next_key\":null,\"total\":\"0\"}}",
          "/cosmos/distribution/v1beta1/delegators/[^/]+/rewards",
          "{\"rewards\":[],\"total\":[]}");

  private static final int HEAD_BYTES_MAX = 32 << 10;

  /** For as long as a connection lasts, the JDK keeps a buffer of twice its largest write. */
  private static final int WRITE_BYTES_MAX = 8 << 10;

  private final Queries queries;
  private final ProtoJson json;
  private final Pages pages;
  private final boolean cors;
  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(GrpcApi.THREADS, Daemons.named("rest"));

  static {
    // The JDK's server has only these properties, and without them a stalled client keeps a thread.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "30");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "60");
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    System.getProperties()
        .putIfAbsent("sun.net.httpserver.maxReqHeaderSize", Integer.toString(HEAD_BYTES_MAX));
    System.getProperties()
        .putIfAbsent(
            "jdk.httpserver.maxConnections", Integer.toString(ConnectionLimit.CONNECTIONS_MAX));
  }

  public RestApi(Queries queries, Pages pages, InetSocketAddress address, boolean cors)
      throws IOException {
    this.queries = queries;
    this.json = new ProtoJson(queries.modules());
    this.pages = pages;
    this.cors = cors;
    this.server = HttpServer.create(address, ConnectionLimit.CONNECTIONS_MAX);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  @Override
  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }

  private void serve(HttpExchange exchange) {
    try (exchange) {
      Headers headers = exchange.getResponseHeaders();
      headers.set("Content-Type", "application/json");
      headers.set("X-Content-Type-Options", "nosniff");
      if (cors) {
        headers.set("Access-Control-Allow-Origin", "*");
        headers.set("Access-Control-Allow-Headers", "Content-Type, " + Queries.HEIGHT_HEADER);
        headers.set("Access-Control-Expose-Headers", Queries.HEIGHT_HEADER);
      }
      try {
        String path = Strings.nullToEmpty(exchange.getRequestURI().getPath());
        Optional<Pages.Renderer> page = pages.at(path);
        if (exchange.getRequestMethod().equals("OPTIONS")) {
          send(exchange, 200, "{}");
        } else if (page.isPresent()) {
          show(exchange, page.get());
        } else {
          sendAnswer(exchange, answer(exchange, path));
        }
      } catch (BadInput e) {
        fail(exchange, Status.INVALID_ARGUMENT.withDescription(e.getMessage()));
      } catch (StatusRuntimeException e) {
        fail(exchange, e.getStatus());
      }
    } catch (IOException e) {
      LOG.debug("a REST client went away", e);
    }
  }

  private static void show(HttpExchange exchange, Pages.Renderer renderer) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    if (!exchange.getRequestMethod().matches("GET|HEAD")) {
      headers.set("Allow", "GET, HEAD");
      send(exchange, 405, "{\"message\":\"this path is read-only\"}");
      return;
    }
    Map<String, String> parameters = new HashMap<>();
    queryPairs(exchange).forEach(pair -> parameters.put(pair.getKey(), pair.getValue()));
    Pages.Page page = renderer.render(parameters);
    headers.set("Content-Type", page.type().toString());
    headers.set("Content-Security-Policy", PAGE_POLICY);
    headers.set("Cache-Control", "no-store");
    send(exchange, page.httpStatus(), page.body());
  }

  private void sendAnswer(HttpExchange exchange, byte[] body) throws IOException {
    try (ByteBudget.Share unsent = queries.unsentAnswers().open()) {
      if (!unsent.grow(body.length)) {
        throw Busy.with("large answers").asRuntimeException();
      }
      send(exchange, 200, body);
    }
  }

  private byte[] answer(HttpExchange exchange, String path) throws IOException {
    for (RestRoute route : queries.routes().restRoutes()) {
      Matcher matched = route.path().matcher(path);
      if (route.verb().equals(exchange.getRequestMethod()) && matched.matches()) {
        boolean posts = route.verb().equals("POST");
        byte[] body =
            posts
                ? exchange.getRequestBody().readNBytes(Queries.REQUEST_BYTES_MAX + 1)
                : new byte[0];
        Queries.Answer answer =
            queries.call(
                route.method(),
                body.length,
                prototype ->
                    json.read(
                        prototype,
                        posts ? ProtoJson.body(body) : parameters(exchange, route, matched)),
                wantedHeight(exchange.getRequestHeaders()));
        exchange.getResponseHeaders().set(Queries.HEIGHT_HEADER, Long.toString(answer.height()));
        Message message = answer.message();
        return queries.turns().largeIfOver(message.getSerializedSize(), () -> json.answer(message));
      }
    }
    return EMPTY_LISTS.entrySet().stream()
        .filter(list -> path.matches(list.getKey()))
        .map(list -> list.getValue().getBytes(UTF_8))
        .findFirst()
        .orElseThrow(
            () ->
                Status.UNIMPLEMENTED
                    .withDescription("nothing is served at " + Text.quote(path))
                    .asRuntimeException());
  }

  /** The SDK's gateway also takes any gRPC header under a prefix. */
  private static @Nullable String wantedHeight(Headers headers) {
    String plain = headers.getFirst(Queries.HEIGHT_HEADER);
    return plain != null ? plain : headers.getFirst("Grpc-Metadata-" + Queries.HEIGHT_HEADER);
  }

  private static JsonNode parameters(HttpExchange exchange, RestRoute route, Matcher matched) {
    ObjectNode fields = Json.object();
    ObjectNode pagination = fields.putObject("pagination");
    ArrayNode events = fields.putArray("events");
    for (Map.Entry<String, String> pair : queryPairs(exchange)) {
      String name = pair.getKey();
      String value = pair.getValue();
      if (name.startsWith("pagination.")) {
        // A key is base64, whose plus signs clients often leave unescaped.
        pagination.put(name.substring("pagination.".length()), value.replace(' ', '+'));
      } else if (name.equals("events")) {
        events.add(value);
      } else {
        fields.put(name, value);
      }
    }
    for (int i = 0; i < route.fields().size(); i++) {
      fields.put(route.fields().get(i), matched.group(i + 1));
    }
    return fields;
  }

  private static List<Map.Entry<String, String>> queryPairs(HttpExchange exchange) {
    return Splitter.on('&')
        .omitEmptyStrings()
        .splitToStream(Strings.nullToEmpty(exchange.getRequestURI().getRawQuery()))
        .map(Splitter.on('=').limit(2)::splitToList)
        .map(
            parts ->
                Map.entry(
                    URLDecoder.decode(parts.get(0), UTF_8),
                    URLDecoder.decode(Iterables.get(parts, 1, ""), UTF_8)))
        .toList();
  }

  private static void fail(HttpExchange exchange, Status status) throws IOException {
    int httpStatus =
        switch (status.getCode()) {
          case INVALID_ARGUMENT -> 400;
          case NOT_FOUND -> 404;
          case RESOURCE_EXHAUSTED -> 429;
          case UNIMPLEMENTED -> 501;
          case UNAVAILABLE -> 503;
          default -> 500;
        };
    ObjectNode error =
        Json.object().put("code", status.getCode().value()).put("message", status.getDescription());
    error.putArray("details");
    send(exchange, httpStatus, error.toString());
  }

  private static void send(HttpExchange exchange, int httpStatus, String json) throws IOException {
    send(exchange, httpStatus, json.getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int httpStatus, byte[] body) throws IOException {
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(httpStatus, -1);
    } else {
      exchange.sendResponseHeaders(httpStatus, body.length);
      for (int sent = 0; sent < body.length; sent += WRITE_BYTES_MAX) {
        exchange.getResponseBody().write(body, sent, Math.min(WRITE_BYTES_MAX, body.length - sent));
      }
    }
  }
}
