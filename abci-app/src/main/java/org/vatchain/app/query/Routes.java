package org.vatchain.app.query;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The handler of each gRPC method. */
final class Routes {
  /**
   * A method and its handler.
   *
   * @param callsConsensus whether it asks CometBFT, which therefore must not be the one asking
   */
  record Route(
      Message prototype,
      BiFunction<Message, QueryContext, Message> handler,
      boolean callsConsensus) {}

  private final Map<String, Route> byMethod = new HashMap<>();

  /** Adds a method that reads this node's own state. */
  @SuppressWarnings("unchecked") // The request was parsed for this very method.
  <Q extends Message, A extends Message> void add(
      MethodDescriptor<Q, A> method, BiFunction<Q, QueryContext, A> handler) {
    put(method, (request, context) -> handler.apply((Q) request, context), false);
  }

  /** Adds a method that the consensus engine answers. */
  @SuppressWarnings("unchecked") // As above.
  <Q extends Message, A extends Message> void relay(
      MethodDescriptor<Q, A> method, Function<Q, A> handler) {
    put(method, (request, context) -> handler.apply((Q) request), true);
  }

  /** By a name such as {@code cosmos.bank.v1beta1.Query/Balance}. */
  Optional<Route> find(String method) {
    return Optional.ofNullable(byMethod.get(method));
  }

  private void put(
      MethodDescriptor<? extends Message, ?> method,
      BiFunction<Message, QueryContext, Message> handler,
      boolean callsConsensus) {
    Message prototype = method.parseRequest(InputStream.nullInputStream());
    byMethod.put(method.getFullMethodName(), new Route(prototype, handler, callsConsensus));
  }
}
