package org.vatchain.cli.tx;

import java.nio.file.Path;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Session;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.Output;
import org.vatchain.client.grpc.TxCourier;
import org.vatchain.client.grpc.TxTerms;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx broadcast}. */
@Command(
    name = "broadcast",
    description = "Send a signed transaction, and wait for its block.",
    footer = "  vatd tx broadcast signed.json")
final class BroadcastCommand implements Runnable {
  @Parameters(paramLabel = "FILE", description = "What \"tx sign\" or \"tx multisign\" printed.")
  private Path file;

  @Option(names = "--no-wait", description = "Print the hash once the mempool has it, and stop.")
  private boolean detached;

  @Mixin private NodeOption node;
  @Mixin private Output output;

  @Override
  public void run() {
    try (Session session = node.open()) {
      TxCourier courier = new TxCourier(session.node(), TxTerms.AUTOMATIC);
      String hash = courier.broadcast(new TxFiles().draft(file).encoded());
      Activity.now("waiting for a block");
      output.print(
          detached
              ? Json.object().put("txHash", hash)
              : TxSession.receipt(courier.committed(hash)));
    }
  }
}
