package org.vatchain.app.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.grpc.Status;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import org.vatchain.app.net.ByteBudget;
import org.vatchain.app.net.Listener;
import org.vatchain.app.net.Origins;
import org.vatchain.app.net.Pages;
import org.vatchain.app.net.RestListener;
import org.vatchain.app.net.RestReply;
import org.vatchain.app.net.RestRequest;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.query.RestRoute;

/** The queries over HTTP, at the SDK's paths and in its JSON, and the monitor's pages. */
public final class RestApi implements RestListener.Service {

  /** A page loads only what this listener serves, and no text can become markup or code. */
  private static final String PAGE_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  /** The SDK's gateway also takes any gRPC header under a prefix. */
  private static final String PREFIXED_HEIGHT_HEADER = "Grpc-Metadata-" + Queries.HEIGHT_HEADER;

  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final long MONITOR_UNSENT_BYTES_MAX = 16 << 20;

  private final Queries queries;
  private final ProtoJson json;
  private final Pages pages;
  private final Origins origins;
  private final ImmutableMap<String, String> commonHeaders;

  private RestApi(Queries queries, Pages pages, Origins origins) {
    this.origins = origins;
    this.queries = queries;
    this.json = new ProtoJson(queries.modules());
    this.pages = pages;
    ImmutableMap.Builder<String, String> headers = ImmutableMap.builder();
    headers.put("X-Content-Type-Options", "nosniff");
    if (origins != Origins.OWN) {
      headers
          .put(
              "Access-Control-Allow-Headers",
              String.join(", ", "Content-Type", Queries.HEIGHT_HEADER, PREFIXED_HEIGHT_HEADER))
          .put("Access-Control-Expose-Headers", Queries.HEIGHT_HEADER);
    }
    commonHeaders = headers.buildOrThrow();
  }

  public static Listener listenForClients(
      Queries queries, Pages pages, InetSocketAddress address, Origins origins) throws IOException {
    return new RestApi(queries, pages, origins).listen(address, queries.unsentAnswers());
  }

  /** It has room of its own, so that no slow client keeps the metrics from being sent. */
  public static Listener listenForMonitors(Queries queries, Pages pages, InetSocketAddress address)
      throws IOException {
    return new RestApi(queries, pages, Origins.OWN)
        .listen(address, new ByteBudget(MONITOR_UNSENT_BYTES_MAX));
  }

  @Override
  public ImmutableMap<String, String> commonHeaders() {
    return commonHeaders;
  }

  @Override
  public Origins origins() {
    return origins;
  }

  @Override
  public RestReply answer(RestRequest request) {
    if (request.verb().equals("OPTIONS")) {
      return RestReply.json(200, "{}".getBytes(UTF_8));
    }
    return pages
        .at(request.path())
        .map(page -> show(request, page))
        .orElseGet(() -> route(request));
  }

  private Listener listen(InetSocketAddress address, ByteBudget unsentAnswers) throws IOException {
    return new RestListener(
        address,
        this,
        new RestListener.Limits(
            queries.threads(), Queries.REQUEST_BYTES_MAX, unsentAnswers, PATIENCE));
  }

  private static RestReply show(RestRequest request, Pages.Renderer page) {
    if (!request.verb().matches("GET|HEAD")) {
      return RestReply.failure(405, Status.UNIMPLEMENTED.withDescription("this path is read-only"))
          .with("Allow", "GET, HEAD");
    }
    Map<String, String> parameters = new HashMap<>();
    request.parameters().forEach(parameters::putIfAbsent);
    return page.render(parameters)
        .with("Content-Security-Policy", PAGE_POLICY)
        .with("Cache-Control", "no-store");
  }

  private RestReply route(RestRequest request) {
    String path = request.path();
    for (RestRoute route : queries.routes().restRoutes()) {
      Matcher matched = route.path().matcher(path);
      if (route.verb().equals(request.verb()) && matched.matches()) {
        return call(request, route, matched);
      }
    }
    throw Status.UNIMPLEMENTED
        .withDescription("nothing is served at " + Text.quote(path))
        .asRuntimeException();
  }

  private RestReply call(RestRequest request, RestRoute route, Matcher matched) {
    Queries.Answer answer =
        queries.call(
            route.method(),
            request.body().size(),
            prototype -> json.read(prototype, fields(request, route, matched, prototype)),
            request
                .header(Queries.HEIGHT_HEADER)
                .or(() -> request.header(PREFIXED_HEIGHT_HEADER))
                .orElse(null));
    Message message = answer.message();
    byte[] body =
        queries.turns().largeIfOver(message.getSerializedSize(), () -> json.answer(message));
    return RestReply.json(200, body).with(Queries.HEIGHT_HEADER, Long.toString(answer.height()));
  }

  private static JsonNode fields(
      RestRequest request, RestRoute route, Matcher matched, Message prototype) {
    if (route.verb().equals("POST")) {
      return ProtoJson.body(request.body());
    }
    ObjectNode fields = UrlFields.read(prototype.getDescriptorForType(), request.parameters());
    for (int i = 0; i < route.fields().size(); i++) {
      String name = route.fields().get(i);
      FieldDescriptor field = prototype.getDescriptorForType().findFieldByName(name);
      if (field != null && field.isRepeated()) {
        Splitter.on(',').split(matched.group(i + 1)).forEach(fields.putArray(name)::add);
      } else {
        fields.put(name, matched.group(i + 1));
      }
    }
    return fields;
  }
}
