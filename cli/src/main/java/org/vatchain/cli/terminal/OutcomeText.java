package org.vatchain.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.function.Function;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** What a vat answered and logged, as both {@code tx} and {@code query} show it. */
public final class OutcomeText {
  private OutcomeText() {}

  public static ObjectNode toJson(QueryOutcomeResponse outcome) {
    ObjectNode json = Json.object().put("state", Ascii.toLowerCase(outcome.getState().name()));
    if (outcome.getState() == QueryOutcomeResponse.State.FULFILLED) {
      json.set("result", Json.parse("the result", outcome.getResult()));
    } else if (outcome.getState() == QueryOutcomeResponse.State.REJECTED) {
      json.put("error", outcome.getResult());
    }
    if (!outcome.getKeptFunds().isEmpty()) {
      json.put("keptFunds", outcome.getKeptFunds());
    } else if (!outcome.getRefundedFunds().isEmpty()) {
      json.put("refundedFunds", outcome.getRefundedFunds());
    }
    return outcome.getSettledHeight() == 0
        ? json
        : json.put("settledHeight", outcome.getSettledHeight());
  }

  /**
   * Prints a settled outcome. A rejection fails the command.
   *
   * @param receipt what comes before it in JSON
   * @param asText how to put the result for a person
   */
  public static void show(
      QueryOutcomeResponse outcome,
      ObjectNode receipt,
      Function<JsonNode, String> asText,
      Output output) {
    ObjectNode json = receipt.setAll(toJson(outcome));
    if (outcome.getState() == QueryOutcomeResponse.State.FULFILLED) {
      output.print(json, asText.apply(json.path("result")));
      return;
    }
    if (output.isJson()) {
      output.print(json);
    }
    throw new BadInput(rejection(outcome));
  }

  /** The cause of a rejection, and where the call's coins went. */
  private static String rejection(QueryOutcomeResponse outcome) {
    String cause = "rejected: " + outcome.getResult();
    if (!outcome.getKeptFunds().isEmpty()) {
      return cause + "; the vat kept " + outcome.getKeptFunds();
    }
    return outcome.getRefundedFunds().isEmpty()
        ? cause
        : cause + "; " + outcome.getRefundedFunds() + " came back";
  }

  public static String consoleLine(QueryConsoleResponse.Line line) {
    return consoleLine(line.getVatName(), line.getLevel(), line.getText());
  }

  public static String consoleLine(String vat, String level, String text) {
    return Printable.oneLine("[%s %s] %s".formatted(vat, level, text));
  }
}
