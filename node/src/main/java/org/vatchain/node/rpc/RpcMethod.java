package org.vatchain.node.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;

/**
 * A method of the RPC. It refuses with {@link BadInput}.
 *
 * @param parameters their names, in the order in which a list gives them
 */
record RpcMethod(List<String> parameters, Function<RpcParameters, JsonNode> answer) {
  static RpcMethod of(Function<RpcParameters, JsonNode> answer, String... parameters) {
    return new RpcMethod(List.of(parameters), answer);
  }
}
