package org.vatchain.cli.tx;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Message;
import java.util.List;
import java.util.function.Function;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.Session;
import org.vatchain.cli.code.VatCode;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.OutcomeText;
import org.vatchain.cli.terminal.Output;
import org.vatchain.client.grpc.BundleUpload;
import org.vatchain.client.grpc.ConsoleReader;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** One {@code vatd tx} under way: it sends the message, and shows what came of it. */
record TxSession(Session session, TxSender sender, Output output, boolean waits) {
  String signer() {
    return sender.address().toString();
  }

  void install(VatCode code) {
    Activity.now("installing the code");
    code.bundle().ifPresent(bundle -> BundleUpload.install(session.node(), sender, bundle));
  }

  /** Sends a message that is done once it is in a block. */
  void send(Message message) {
    if (waits) {
      output.print(receipt(commit(message)));
    } else {
      output.print(Json.object().put("txHash", sender.broadcast(message)));
    }
  }

  /**
   * Sends a message that gives a vat work, and waits for the outcome. What the vat logged meanwhile
   * goes to stderr, and a rejection fails the command.
   *
   * @param asText how to put the result for a person
   */
  void act(Message message, String vat, Function<JsonNode, String> asText) {
    if (!waits) {
      send(message);
      return;
    }
    TxResponse committed = commit(message);
    Activity.now("waiting for vat " + vat + " to answer");
    QueryOutcomeResponse outcome = sender.outcomeOf(committed);
    showConsole(vat, outcome);
    OutcomeText.show(outcome, receipt(committed), asText, output);
  }

  private TxResponse commit(Message message) {
    Activity.now("waiting for a block");
    return sender.commit(message);
  }

  private void showConsole(String vat, QueryOutcomeResponse outcome) {
    for (QueryConsoleResponse.Line line : consoleOf(vat)) {
      if (line.getHeight() >= outcome.getQueuedHeight()
          && line.getHeight() <= outcome.getSettledHeight()) {
        System.err.println(OutcomeText.consoleLine(line));
      }
    }
  }

  /** It is no part of the outcome, which a failure to read it must not hide. */
  private List<QueryConsoleResponse.Line> consoleOf(String vat) {
    try {
      return new ConsoleReader(session.node(), session.monitor()).linesOrErrors(vat);
    } catch (BadInput | LocalFault notShown) {
      return List.of();
    }
  }

  private static ObjectNode receipt(TxResponse committed) {
    return Json.object()
        .put("txHash", committed.getTxhash())
        .put("height", committed.getHeight())
        .put("gasUsed", committed.getGasUsed());
  }
}
