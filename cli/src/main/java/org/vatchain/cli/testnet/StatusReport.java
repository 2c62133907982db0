package org.vatchain.cli.testnet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.config.AppConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.terminal.Columns;
import org.vatchain.cli.terminal.Output;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.node.cometbft.CometRpc;
import org.vatchain.proto.v1.QueryStatusResponse;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;

/** Where each node of a testnet stands, and whether they agree. */
final class StatusReport {
  private final ArrayNode nodes = Json.array();
  private final Columns table =
      new Columns("NODE", "STATE", "HEIGHT", "APP HASH", "POWER", "ABCI", "VATS", "RPC", "GRPC");
  private final List<String> disagreements = new ArrayList<>();
  private final String chainId;

  private StatusReport(String chainId) {
    this.chainId = chainId;
  }

  static StatusReport of(Testnet testnet) {
    StatusReport report = new StatusReport(testnet.manifest().chainId());
    for (TestnetNode node : testnet.nodes()) {
      report.add(node, testnet);
    }
    return report;
  }

  void print(Output output) {
    ObjectNode json = Json.object().put("chainId", chainId).put("agree", disagreements.isEmpty());
    output.print(json.set("nodes", nodes), table);
  }

  void requireAgreement() {
    if (!disagreements.isEmpty()) {
      throw new LocalFault(String.join("; ", disagreements));
    }
  }

  private void add(TestnetNode node, Testnet testnet) {
    AppConfig config = AppConfig.read(node.home().appToml());
    Optional<CometRpc.Status> comet = node.status();
    ObjectNode json =
        nodes
            .addObject()
            .put("name", node.name())
            .put("state", state(node, comet))
            .put("abci", config.get(AppConfig.ABCI_TRANSPORT).toString())
            .put("serial", config.get(AppConfig.SERIAL))
            .put("rpc", node.listing().rpc())
            .put("grpc", node.listing().grpc());
    node.process().find().ifPresent(process -> json.put("pid", process.pid()));
    if (comet.isPresent()) {
      json.put("power", comet.get().votingPower());
      latest(node)
          .ifPresent(
              app -> {
                json.put("height", app.getHeight()).put("appHash", app.getAppHash());
                compare(node, app, testnet);
              });
    }
    table.add(
        node.name(),
        json.path("state").asText(),
        json.path("height").asText("-"),
        Ascii.truncate(json.path("appHash").asText("-"), 12, ""),
        json.path("power").asText("-"),
        json.path("abci").asText(),
        config.get(AppConfig.SERIAL) ? "serial" : "parallel",
        node.listing().rpc(),
        node.listing().grpc());
  }

  /** Nodes are seldom at one height, so each is compared with what the others had at its own. */
  private void compare(TestnetNode node, QueryStatusResponse app, Testnet testnet) {
    for (TestnetNode other : testnet.nodes()) {
      try (NodeClient client = other.connect()) {
        if (app.getHeight() > 0
            && other.isRunning()
            && !client.vats().appHash(app.getHeight()).getAppHash().equals(app.getAppHash())) {
          disagreements.add(
              "%s and %s differ at height %s"
                  .formatted(node.name(), other.name(), app.getHeight()));
          return;
        }
      } catch (BadInput | LocalFault e) {
        // That node has not reached the height, or has pruned it.
      }
    }
  }

  private static Optional<QueryStatusResponse> latest(TestnetNode node) {
    try (NodeClient client = node.connect()) {
      return Optional.of(client.vats().status());
    } catch (BadInput | LocalFault beforeItsFirstBlock) {
      return Optional.empty();
    }
  }

  private static String state(TestnetNode node, Optional<CometRpc.Status> comet) {
    return comet
        .map(status -> status.catchingUp() ? "syncing" : "running")
        .orElse(node.isRunning() ? "starting" : "stopped");
  }
}
