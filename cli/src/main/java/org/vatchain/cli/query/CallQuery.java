package org.vatchain.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.terminal.CallArguments;
import org.vatchain.cli.terminal.OutcomeText;
import org.vatchain.cli.terminal.Output;
import org.vatchain.proto.v1.QueryCallRequest;
import org.vatchain.proto.v1.QueryCallResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.worker.protocol.VatOutput;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd query call}. */
@Command(
    name = "call",
    description = "Run a published method on a copy of its vat, for free, and print its result.",
    footer = {"  vatd query call counter read", "  vatd query call token balance --from alice"})
final class CallQuery implements Runnable {
  @Parameters(index = "0", paramLabel = "VAT")
  private String vat;

  @Parameters(index = "1", paramLabel = "METHOD")
  private String method;

  @Parameters(
      index = "2..*",
      arity = "0..*",
      paramLabel = "ARGUMENT",
      description = "A JSON value. Any other word is a string.")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "ACCOUNT",
      description =
          "The sender that the method is told: an address, or a key's name. Nothing is signed.")
  private @Nullable String from;

  @Mixin private QueryOptions options;

  @Override
  public void run() {
    QueryCallRequest.Builder request =
        QueryCallRequest.newBuilder()
            .setVat(vat)
            .setMethod(method)
            .setArgs(CallArguments.of(words));
    options.ask(
        it -> {
          if (from != null) {
            request.setSender(it.session().address(from).toString());
          }
          show(it.node().vats().call(request.build()), it.output());
        });
  }

  private void show(QueryCallResponse answer, Output output) {
    for (String error : answer.getErrorsList()) {
      System.err.println(OutcomeText.consoleLine(vat, VatOutput.ConsoleLine.THROWN, error));
    }
    OutcomeText.show(
        QueryOutcomeResponse.newBuilder()
            .setState(answer.getState())
            .setResult(answer.getResult())
            .build(),
        Json.object().put("computrons", answer.getComputrons()),
        JsonNode::toString,
        output);
  }
}
