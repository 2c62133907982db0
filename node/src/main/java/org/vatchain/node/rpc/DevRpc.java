package org.vatchain.node.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.vatchain.app.abci.Application;
import org.vatchain.app.net.ByteBudget;
import org.vatchain.app.net.Listener;
import org.vatchain.app.net.Origins;
import org.vatchain.app.net.RestListener;
import org.vatchain.app.net.RestReply;
import org.vatchain.app.net.RestRequest;
import org.vatchain.app.net.WebSocketLink;
import org.vatchain.cdp.text.Json;
import org.vatchain.node.dev.DevChain;

/** The dev chain's RPC, in CometBFT's three forms: a POST, a URL and a WebSocket. */
public final class DevRpc implements RestListener.Service {
  /** CometBFT's default, so that a transaction that passes here passes on a node. */
  private static final int BODY_BYTES_MAX = 1_000_000;

  private static final int THREADS = 16;
  private static final long UNSENT_BYTES_MAX = 64 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final JsonNode URL_ID = IntNode.valueOf(-1);

  private final ImmutableSortedMap<String, RpcMethod> methods;
  private final Subscribers subscribers;
  private final Origins origins;

  private DevRpc(DevChain chain, Application application, Origins origins) {
    this.origins = origins;
    methods =
        ImmutableSortedMap.<String, RpcMethod>naturalOrder()
            .putAll(new NodeMethods(chain, application).all())
            .putAll(new BlockMethods(chain.history()).all())
            .buildOrThrow();
    subscribers = new Subscribers(methods);
  }

  public static Listener listen(
      DevChain chain, Application application, InetSocketAddress address, Origins origins)
      throws IOException {
    DevRpc rpc = new DevRpc(chain, application, origins);
    chain.addObserver(rpc.subscribers::publish);
    return new RestListener(
        address,
        rpc,
        new RestListener.Limits(
            THREADS, BODY_BYTES_MAX, new ByteBudget(UNSENT_BYTES_MAX), PATIENCE));
  }

  @Override
  public RestReply answer(RestRequest request) {
    if (request.verb().equals("OPTIONS")) {
      return reply(200, "");
    } else if (!request.path().equals("/")) {
      return answerUrl(request);
    } else if (request.body().isEmpty()) {
      ObjectNode index = Json.object();
      methods.forEach((name, method) -> method.parameters().forEach(index.putArray(name)::add));
      return reply(200, index.toString());
    }
    Optional<JsonNode> answer = JsonRpc.answer(request.body().toStringUtf8(), id -> methods);
    return reply(200, answer.map(JsonNode::toString).orElse(""));
  }

  @Override
  public ImmutableMap<String, String> commonHeaders() {
    return ImmutableMap.of(
        "X-Content-Type-Options", "nosniff",
        "Access-Control-Allow-Headers", "*",
        // A restored chain has other blocks at the same heights.
        "Cache-Control", "no-store");
  }

  @Override
  public Origins origins() {
    return origins;
  }

  @Override
  public Optional<Function<Consumer<String>, WebSocketLink.Peer>> webSockets() {
    return Optional.of(subscribers::connect);
  }

  private RestReply answerUrl(RestRequest request) {
    RpcMethod method = methods.get(request.path().substring(1));
    ObjectNode values = Json.object();
    request.parameters().forEach(values::put);
    JsonNode answer = JsonRpc.reply(URL_ID, method, names -> new RpcParameters(values, true));
    return reply(method == null ? 404 : answer.has("error") ? 500 : 200, answer.toString());
  }

  private static RestReply reply(int status, String json) {
    return RestReply.json(status, json.getBytes(UTF_8));
  }
}
