package org.vatchain.app.agoric;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.IntStream;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.app.swingset.Outcomes;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.gov.GovErrors;
import org.vatchain.modules.gov.LegacyContent;
import org.vatchain.proto.swingset.CoreEvalProposal;
import org.vatchain.proto.swingset.MsgCoreEval;
import org.vatchain.proto.swingset.MsgCoreEvalResponse;

/** Code that the bootstrap vat runs, with any of its powers. */
public record CoreEvals(Authority authority) {
  private static final String PORT = "core";
  private static final String PERMITS = "json_permits";
  private static final String CODE = "js_code";

  /** Anyone can have one parsed, by proposing it. */
  private static final int PERMIT_CHARS_MAX = 100_000;

  /** How Agoric's tools propose core evals. */
  public static final LegacyContent<CoreEvalProposal> PROPOSAL =
      new LegacyContent<>(CoreEvalProposal.getDefaultInstance(), CoreEvals::messagesOf);

  /** One item of the genesis's {@code core_evals}. */
  public static ObjectNode toJson(String permits, String code) {
    return Json.object().put(PERMITS, permits).put(CODE, code);
  }

  static List<Action.Bridged> ofGenesis(JsonNode own, BlockTime block) {
    List<String> actions =
        new Fields(own, List.of(AgoricModule.CORE_EVALS_KEY))
            .list(
                AgoricModule.CORE_EVALS_KEY,
                json -> {
                  Fields eval = new Fields(json, List.of(PERMITS, CODE));
                  return action(
                      checked(
                          eval.required(PERMITS, Fields::text), eval.required(CODE, Fields::text)),
                      block);
                });
    return IntStream.range(0, actions.size())
        .mapToObj(index -> urgent("core eval " + (index + 1), actions.get(index)))
        .toList();
  }

  MsgCoreEvalResponse queue(MsgCoreEval message, MessageContext context) {
    authority.require(context, "run a core eval");
    AgoricModule.requireStack(context.state());
    String action = action(toJson(message.getJsonPermits(), message.getJsCode()), context.block());
    Outcomes.queue(context, "", urgent(context.id(), action), new Outcomes.Duty.None());
    return MsgCoreEvalResponse.getDefaultInstance();
  }

  private static List<MsgCoreEval> messagesOf(CoreEvalProposal proposal, Address gov) {
    if (proposal.getEvalsCount() == 0) {
      throw GovErrors.INVALID_CONTENT.because("no core evals provided");
    }
    return proposal.getEvalsList().stream()
        .map(
            eval ->
                MsgCoreEval.newBuilder()
                    .setAuthority(gov.toString())
                    .setJsonPermits(eval.getJsonPermits())
                    .setJsCode(eval.getJsCode())
                    .build())
        .toList();
  }

  /** Runs as a message is read, so that nobody votes on one that could not run. */
  static void check(MsgCoreEval message) {
    ErrorCode.INVALID_REQUEST.unlessValid(
        "core eval", () -> checked(message.getJsonPermits(), message.getJsCode()));
  }

  private static ObjectNode checked(String permits, String code) {
    if (permits.length() > PERMIT_CHARS_MAX) {
      throw new BadInput("the permit is over " + PERMIT_CHARS_MAX + " characters");
    }
    Json.parse("the permit", permits);
    if (code.isBlank()) {
      throw new BadInput("there is no code");
    }
    return toJson(permits, code);
  }

  private static String action(ObjectNode eval, BlockTime block) {
    ObjectNode action = Bridge.action("CORE_EVAL", block);
    action.putArray("evals").add(eval);
    return action.toString();
  }

  private static Action.Bridged urgent(String id, String action) {
    return new Action.Bridged(id, "", Action.Precedence.URGENT, PORT, action);
  }
}
