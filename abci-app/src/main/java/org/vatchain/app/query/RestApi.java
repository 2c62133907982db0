package org.vatchain.app.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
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
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.net.Listener;
import org.vatchain.app.text.Json;
import org.vatchain.app.text.Text;
import org.vatchain.cdp.BadInput;

/** The queries over HTTP, at the SDK's paths and in its JSON. */
public final class RestApi implements Listener {
  private static final Logger LOG = LoggerFactory.getLogger(RestApi.class);

  private final Queries queries;
  private final boolean cors;
  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(GrpcApi.THREADS, Listener.daemons("rest"));

  static {
    // The JDK's server has only these properties, and without them a stalled client keeps a thread.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "30");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "60");
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
  }

  public RestApi(Queries queries, InetSocketAddress address, boolean cors) throws IOException {
    this.queries = queries;
    this.cors = cors;
    this.server = HttpServer.create(address, 0);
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
        send(
            exchange, 200, exchange.getRequestMethod().equals("OPTIONS") ? "{}" : answer(exchange));
      } catch (BadInput e) {
        fail(exchange, Status.INVALID_ARGUMENT.withDescription(e.getMessage()));
      } catch (StatusRuntimeException e) {
        fail(exchange, e.getStatus());
      }
    } catch (IOException e) {
      LOG.debug("a REST client went away", e);
    }
  }

  private String answer(HttpExchange exchange) throws IOException {
    String path = Strings.nullToEmpty(exchange.getRequestURI().getPath());
    for (RestRoute route : RestRoute.ALL) {
      Matcher matched = route.path().matcher(path);
      if (route.verb().equals(exchange.getRequestMethod()) && matched.matches()) {
        JsonNode fields =
            route.verb().equals("POST") ? body(exchange) : parameters(exchange, route, matched);
        Message request = ProtoJson.read(queries.route(route.method()).prototype(), fields);
        Queries.Answer answer =
            queries.call(
                route.method(),
                request,
                exchange.getRequestHeaders().getFirst(Queries.HEIGHT_HEADER));
        exchange.getResponseHeaders().set(Queries.HEIGHT_HEADER, Long.toString(answer.height()));
        return ProtoJson.write(answer.message()).toString();
      }
    }
    return RestRoute.EMPTY_LISTS.entrySet().stream()
        .filter(list -> path.matches(list.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElseThrow(
            () ->
                Status.UNIMPLEMENTED
                    .withDescription("nothing is served at " + Text.quote(path))
                    .asRuntimeException());
  }

  private static JsonNode body(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(Queries.REQUEST_BYTES_MAX + 1);
    if (body.length > Queries.REQUEST_BYTES_MAX) {
      throw new BadInput("the body is over " + Queries.REQUEST_BYTES_MAX + " bytes");
    }
    return Json.parse("the body", new String(body, UTF_8));
  }

  private static JsonNode parameters(HttpExchange exchange, RestRoute route, Matcher matched) {
    ObjectNode fields = Json.object();
    ObjectNode pagination = fields.putObject("pagination");
    ArrayNode events = fields.putArray("events");
    for (String pair :
        Splitter.on('&')
            .omitEmptyStrings()
            .split(Strings.nullToEmpty(exchange.getRequestURI().getRawQuery()))) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
      String name = URLDecoder.decode(parts.get(0), UTF_8);
      String value = URLDecoder.decode(Iterables.get(parts, 1, ""), UTF_8);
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

  private static void fail(HttpExchange exchange, Status status) throws IOException {
    int httpStatus =
        switch (status.getCode()) {
          case INVALID_ARGUMENT -> 400;
          case NOT_FOUND -> 404;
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
    byte[] body = json.getBytes(UTF_8);
    exchange.sendResponseHeaders(httpStatus, body.length);
    exchange.getResponseBody().write(body);
  }
}
