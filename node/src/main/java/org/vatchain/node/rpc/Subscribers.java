package org.vatchain.node.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.vatchain.app.net.WebSocketLink;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.node.dev.DevBlock;
import org.vatchain.node.dev.EventQuery;

/** The RPC's WebSocket clients, who may call any method and also subscribe to events. */
final class Subscribers {
  /** CometBFT's defaults, so that a page that works here works on a node. */
  private static final int CLIENTS_MAX = 100;

  private static final int SUBSCRIPTIONS_PER_CLIENT_MAX = 5;

  private record Subscription(JsonNode id, EventQuery query) {}

  private final Map<String, RpcMethod> methods;

  /** Those that have a subscription. */
  private final Set<Client> clients = ConcurrentHashMap.newKeySet();

  Subscribers(Map<String, RpcMethod> methods) {
    this.methods = methods;
  }

  WebSocketLink.Peer connect(Consumer<String> send) {
    return new Client(send);
  }

  /** Sends a block's events, in CometBFT's order. */
  void publish(DevBlock block) {
    if (clients.isEmpty()) {
      return;
    }
    ListMultimap<String, String> own = EventQuery.flatten(block.results().getEventsList());
    publish(
        "NewBlock",
        own,
        () -> RpcJson.blockWithId(block).set("result_finalize_block", RpcJson.finalized(block)));
    publish(
        "NewBlockHeader",
        ImmutableListMultimap.of(),
        () -> Json.object().set("header", RpcJson.header(block.header())));
    publish(
        "NewBlockEvents",
        own,
        () ->
            Json.object()
                .put("height", RpcJson.text(block.height()))
                .put("num_txs", RpcJson.text(block.txHashes().size()))
                .set("events", RpcJson.events(block)));
    for (DevBlock.Entry tx : block.txs()) {
      ListMultimap<String, String> attributes = EventQuery.flatten(tx.result().getEventsList());
      attributes.putAll(tx.place());
      publish("Tx", attributes, () -> Json.object().set("TxResult", RpcJson.txEvent(tx)));
    }
  }

  private void publish(String kind, ListMultimap<String, String> own, Supplier<JsonNode> value) {
    ListMultimap<String, String> attributes = LinkedListMultimap.create(own);
    attributes.put("tm.event", kind);
    Supplier<ObjectNode> event = Suppliers.memoize(() -> describe(kind, attributes, value.get()));
    clients.forEach(client -> client.offer(attributes, event));
  }

  private static ObjectNode describe(
      String kind, ListMultimap<String, String> attributes, JsonNode value) {
    ObjectNode json = Json.object();
    json.putObject("data").put("type", "tendermint/event/" + kind).set("value", value);
    ObjectNode events = json.putObject("events");
    attributes.forEach((key, text) -> events.withArrayProperty(key).add(text));
    return json;
  }

  private final class Client implements WebSocketLink.Peer {
    private final Consumer<String> send;

    /** By query, as it was written. Only the thread that answers this client changes them. */
    private final Map<String, Subscription> wanted = new LinkedHashMap<>();

    /** The same, once their answers are sent, so that no event comes first. */
    private Map<String, Subscription> served = ImmutableMap.of();

    private volatile boolean closed;

    Client(Consumer<String> send) {
      this.send = send;
    }

    @Override
    public void receive(String message) {
      Optional<JsonNode> reply = JsonRpc.answer(message, this::methodsFor);
      synchronized (this) {
        served = ImmutableMap.copyOf(wanted);
        clients.add(this);
        if (served.isEmpty() || closed) {
          clients.remove(this);
        }
        reply.map(JsonNode::toString).ifPresent(send);
      }
    }

    @Override
    public void closed() {
      closed = true;
      clients.remove(this);
    }

    synchronized void offer(ListMultimap<String, String> attributes, Supplier<ObjectNode> event) {
      served.forEach(
          (text, subscription) -> {
            if (subscription.query().matches(attributes)) {
              JsonNode result = Json.object().put("query", text).setAll(event.get());
              send.accept(JsonRpc.success(subscription.id(), result).toString());
            }
          });
    }

    private Map<String, RpcMethod> methodsFor(JsonNode id) {
      return ImmutableMap.<String, RpcMethod>builder()
          .putAll(methods)
          .put("subscribe", RpcMethod.of(call -> subscribe(id, call.text("query")), "query"))
          .put(
              "unsubscribe", RpcMethod.of(call -> unsubscribe(call.text("query")::equals), "query"))
          .put("unsubscribe_all", RpcMethod.of(call -> unsubscribe(any -> true)))
          .buildOrThrow();
    }

    private JsonNode subscribe(JsonNode id, String query) {
      if (!clients.contains(this) && clients.size() >= CLIENTS_MAX) {
        throw new BadInput("max_subscription_clients " + CLIENTS_MAX + " reached");
      } else if (wanted.size() >= SUBSCRIPTIONS_PER_CLIENT_MAX) {
        throw new BadInput(
            "max_subscriptions_per_client " + SUBSCRIPTIONS_PER_CLIENT_MAX + " reached");
      } else if (wanted.putIfAbsent(query, new Subscription(id, EventQuery.parse(query))) != null) {
        throw new BadInput("already subscribed");
      }
      return Json.object();
    }

    private JsonNode unsubscribe(Predicate<String> queries) {
      if (!wanted.keySet().removeIf(queries)) {
        throw new BadInput("subscription not found");
      }
      return Json.object();
    }
  }
}
