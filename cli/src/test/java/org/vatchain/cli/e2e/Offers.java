package org.vatchain.cli.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.MoreCollectors;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;

/** Writes a smart wallet's offers, with the board ids that a chain has published. */
final class Offers {
  private final NodeClient node;
  private final List<String> slots = new ArrayList<>();

  Offers(NodeClient node) {
    this.node = node;
  }

  /** The smallcaps body of the latest value at a path, and its slots. */
  static JsonNode latest(NodeClient node, String path) {
    JsonNode values = Json.parse(path, node.cosmos().data(path)).path("values");
    ObjectNode capData = (ObjectNode) Json.parse(path, Iterables.getLast(values).asText());
    return capData.set("body", Json.parse(path, capData.path("body").asText().substring(1)));
  }

  /** A reference to an {@code instance} or a {@code brand} of agoricNames. */
  String named(String kind, String name) {
    JsonNode names = latest(node, "published.agoricNames." + kind);
    String reference =
        names
            .path("body")
            .valueStream()
            .filter(entry -> entry.path(0).asText().equals(name))
            .collect(MoreCollectors.onlyElement())
            .path(1)
            .asText();
    int index = Integer.parseInt(reference.substring(1, reference.indexOf('.')));
    String id = names.path("slots").path(index).asText();
    if (!slots.contains(id)) {
      slots.add(id);
    }
    return "'$%s.Alleged: %s'".formatted(slots.indexOf(id), name);
  }

  String amount(String brand, long value) {
    return "{'brand': %s, 'value': '+%s'}".formatted(named("brand", brand), value);
  }

  String fromContract(String instance, String maker) {
    return "{'source': 'contract', 'instance': %s, 'publicInvitationMaker': '%s'}"
        .formatted(named("instance", instance), maker);
  }

  /** The wallet's action, as capdata. Single quotes stand for double ones. */
  String action(String id, String invitationSpec, String give, String want) {
    String body =
        "#{'method': 'executeOffer', 'offer': {'id': '%s', 'invitationSpec': %s, 'proposal': {'give': {%s}, 'want': {%s}}}}"
            .formatted(id, invitationSpec, give, want);
    ObjectNode capData = Json.object().put("body", body.replace('\'', '"'));
    slots.forEach(capData.putArray("slots")::add);
    return capData.toString();
  }
}
