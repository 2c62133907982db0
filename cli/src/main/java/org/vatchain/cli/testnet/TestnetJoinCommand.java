package org.vatchain.cli.testnet;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.Installation;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.cometbft.CometRpc;
import org.vatchain.testnet.Join;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd testnet join}. */
@Command(name = "join", description = "Add a node by state sync. Waits till it catches up.")
final class TestnetJoinCommand implements Runnable {
  @Option(
      names = "--from",
      paramLabel = "NODE",
      split = ",",
      description = "The only nodes that it talks to (default: all that run).")
  private List<String> sources = new ArrayList<>();

  @Mixin private HomeOption home;
  @Mixin private Output output;

  @Override
  public void run() {
    Testnet testnet = Testnet.open(home.path());
    TestnetNode node =
        Join.run(testnet, Installation.script(), sources.stream().map(testnet::node).toList());
    CometRpc.Status status = node.rpc().status();
    output.print(
        Json.object()
            .put("name", node.name())
            .put("rpc", node.listing().rpc())
            .put("grpc", node.listing().grpc())
            .put("snapshotHeight", status.earliestHeight() - 1)
            .put("height", status.height()));
  }
}
