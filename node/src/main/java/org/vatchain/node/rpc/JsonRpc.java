package org.vatchain.node.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.sdk.SdkError;

/** JSON-RPC 2.0's envelopes, with CometBFT's codes. */
final class JsonRpc {
  private static final Logger LOG = LoggerFactory.getLogger(JsonRpc.class);
  private static final int BATCH_MAX = 100;

  private JsonRpc() {}

  /**
   * Answers a call or a batch, unless it has only notifications.
   *
   * @param methodsFor gives the methods, knowing the call's id
   */
  static Optional<JsonNode> answer(
      String request, Function<JsonNode, Map<String, RpcMethod>> methodsFor) {
    JsonNode calls;
    try {
      calls = Json.parse("the request", request);
    } catch (BadInput e) {
      return Optional.of(
          failure(NullNode.getInstance(), -32700, "Parse error. Invalid JSON", e.getMessage()));
    }
    if (!calls.isContainerNode() || (calls.isArray() && calls.size() > BATCH_MAX)) {
      String rule = "a request is one call, or a list of up to " + BATCH_MAX;
      return Optional.of(failure(NullNode.getInstance(), -32600, "Invalid Request", rule));
    }
    ArrayNode replies = Json.array();
    for (JsonNode call : calls.isArray() ? calls : List.of(calls)) {
      if (call.hasNonNull("id")) {
        JsonNode id = call.get("id");
        replies.add(
            reply(
                id,
                methodsFor.apply(id).get(call.path("method").asText()),
                names -> RpcParameters.of(call.path("params"), names)));
      }
    }
    // CometBFT unwraps a batch of one too.
    return Optional.ofNullable(replies.size() > 1 ? replies : replies.get(0));
  }

  static ObjectNode reply(
      JsonNode id, @Nullable RpcMethod method, Function<List<String>, RpcParameters> parameters) {
    if (method == null) {
      return failure(id, -32601, "Method not found", null);
    }
    try {
      return success(id, method.answer().apply(parameters.apply(method.parameters())));
    } catch (RpcParameters.Malformed e) {
      return failure(id, -32602, "Invalid params", e.getMessage());
    } catch (BadInput | SdkError e) {
      return failure(id, -32603, "Internal error", e.getMessage());
    } catch (RuntimeException e) {
      LOG.error("an RPC call failed", e);
      return failure(id, -32603, "Internal error", "the node's log says why");
    }
  }

  static ObjectNode success(JsonNode id, JsonNode result) {
    return envelope(id).set("result", result);
  }

  private static ObjectNode failure(JsonNode id, int code, String message, @Nullable String data) {
    ObjectNode reply = envelope(id);
    reply
        .putObject("error")
        .put("code", code)
        .put("message", message)
        .put("data", data)
        .removeNulls();
    return reply;
  }

  private static ObjectNode envelope(JsonNode id) {
    return Json.object().put("jsonrpc", "2.0").set("id", id);
  }
}
