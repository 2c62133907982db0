package org.vatchain.cli.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.node.dev.DevBlock;
import org.vatchain.node.dev.DevChain;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** What has happened on a test's chain since the test last heard: events, logs and outcomes. */
final class ChainNews {
  private final DevChain chain;
  private final NodeClient client;
  private final Queue<DevBlock> blocks = new ConcurrentLinkedQueue<>();
  private final Set<String> awaited = new LinkedHashSet<>();
  private long lastLine;

  ChainNews(DevChain chain, NodeClient client) {
    this.chain = chain;
    this.client = client;
    chain.addObserver(blocks::add);
  }

  void await(String txHash) {
    awaited.add(txHash);
  }

  JsonNode take() {
    DevBlock latest = chain.history().block(0);
    ObjectNode news =
        Json.object()
            .put("height", latest.height())
            .put("time", latest.header().getTime().getSeconds());
    news.set("events", takeEvents());
    news.set("logs", takeLogs());
    return news.set("outcomes", takeOutcomes());
  }

  static ObjectNode outcome(QueryOutcomeResponse.State state, String result) {
    return Json.object()
        .put(state == QueryOutcomeResponse.State.FULFILLED ? "json" : "error", result);
  }

  private ArrayNode takeEvents() {
    ArrayNode events = Json.array();
    for (DevBlock block : Iterables.consumingIterable(blocks)) {
      Stream.concat(
              block.txs().stream().flatMap(tx -> tx.result().getEventsList().stream()),
              block.results().getEventsList().stream())
          .forEach(
              event -> {
                ObjectNode json = events.addObject().put("type", event.getType());
                ObjectNode attributes = json.put("height", block.height()).putObject("attributes");
                event
                    .getAttributesList()
                    .forEach(each -> attributes.put(each.getKey(), each.getValue()));
              });
    }
    return events;
  }

  private ArrayNode takeLogs() {
    ArrayNode logs = Json.array();
    for (QueryConsoleResponse.Line line : client.vats().console("", lastLine)) {
      logs.addObject()
          .put("vat", line.getVatName())
          .put("level", line.getLevel())
          .put("text", line.getText());
      lastLine = line.getSequence();
    }
    return logs;
  }

  private ObjectNode takeOutcomes() {
    ObjectNode outcomes = Json.object();
    for (String hash : awaited) {
      QueryOutcomeResponse found = client.vats().outcome(hash, 0).orElse(null);
      if (found == null) {
        outcomes.putObject(hash).put("error", "the chain returned to a state before this call");
      } else if (found.getState() != QueryOutcomeResponse.State.PENDING) {
        outcomes.set(hash, outcome(found.getState(), found.getResult()));
      }
    }
    awaited.removeIf(outcomes::has);
    return outcomes;
  }
}
