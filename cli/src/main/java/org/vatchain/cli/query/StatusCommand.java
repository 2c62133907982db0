package org.vatchain.cli.query;

import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Session;
import org.vatchain.cli.terminal.Output;
import org.vatchain.cli.terminal.Printed;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code vatd status}. */
@Command(
    name = "status",
    description = "Show a node's height, app hash and queues.",
    footer = {"  vatd status", "  vatd status --grpc 127.0.0.1:9190 --output json"})
public final class StatusCommand implements Runnable {
  @Mixin private NodeOption node;
  @Mixin private Output output;

  @Override
  public void run() {
    try (Session session = node.open()) {
      output.print(Printed.of(session.node().vats().status()));
    }
  }
}
