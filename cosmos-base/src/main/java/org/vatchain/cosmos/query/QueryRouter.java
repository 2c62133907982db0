package org.vatchain.cosmos.query;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoUtils;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The handler and the REST path of each gRPC method. */
public final class QueryRouter {
  /**
   * A method and its handler.
   *
   * @param waits whether it waits for CometBFT or a vat, and so sees to its own turns
   */
  public record Route(
      MethodDescriptor<?, ?> method,
      Message prototype,
      BiFunction<Message, QueryContext, Message> handler,
      boolean waits) {}

  private final Map<String, Route> byMethod = new LinkedHashMap<>();
  private final List<RestRoute> restRoutes = new ArrayList<>();

  public QueryRouter() {}

  /** Begins with all the routes of another. */
  public QueryRouter(QueryRouter inherited) {
    byMethod.putAll(inherited.byMethod);
    restRoutes.addAll(inherited.restRoutes);
  }

  /** A method of a service that another module declares. */
  public static <Q extends Message, A extends Message> MethodDescriptor<Q, A> method(
      String fullName, Q request, A response) {
    return MethodDescriptor.newBuilder(
            ProtoUtils.marshaller(request), ProtoUtils.marshaller(response))
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(fullName)
        .build();
  }

  /**
   * Adds a method that reads this node's own state.
   *
   * @param restPath as {@link RestRoute#of} reads it. Of the paths that match, the first serves
   */
  @SuppressWarnings("unchecked") // The request was parsed for this very method.
  public <Q extends Message, A extends Message> void add(
      MethodDescriptor<Q, A> method, String restPath, BiFunction<Q, QueryContext, A> handler) {
    put(method, restPath, (request, context) -> handler.apply((Q) request, context), false);
  }

  /** Adds a method that the consensus engine answers. */
  @SuppressWarnings("unchecked") // As above.
  public <Q extends Message, A extends Message> void relay(
      MethodDescriptor<Q, A> method, String restPath, Function<Q, A> handler) {
    put(method, restPath, (request, context) -> handler.apply((Q) request), true);
  }

  /** Adds a method that reads this node's state and then waits for other work, at several paths. */
  @SuppressWarnings("unchecked") // As above.
  public <Q extends Message, A extends Message> void addWaiting(
      MethodDescriptor<Q, A> method,
      List<String> restPaths,
      BiFunction<Q, QueryContext, A> handler) {
    put(method, restPaths.get(0), (request, context) -> handler.apply((Q) request, context), true);
    restPaths.stream()
        .skip(1)
        .forEach(path -> restRoutes.add(RestRoute.of(path, method.getFullMethodName())));
  }

  /** By a name such as {@code cosmos.bank.v1beta1.Query/Balance}. */
  public Optional<Route> find(String method) {
    return Optional.ofNullable(byMethod.get(method));
  }

  public List<MethodDescriptor<?, ?>> methods() {
    return byMethod.values().stream().<MethodDescriptor<?, ?>>map(Route::method).toList();
  }

  public List<RestRoute> restRoutes() {
    return Collections.unmodifiableList(restRoutes);
  }

  /** What a handler throws for something that does not exist. */
  public static StatusRuntimeException notFound(String what) {
    return Status.NOT_FOUND.withDescription(what + " not found").asRuntimeException();
  }

  private void put(
      MethodDescriptor<? extends Message, ?> method,
      String restPath,
      BiFunction<Message, QueryContext, Message> handler,
      boolean waits) {
    String name = method.getFullMethodName();
    Message prototype = method.parseRequest(InputStream.nullInputStream());
    Route former = byMethod.put(name, new Route(method, prototype, handler, waits));
    checkArgument(former == null, "%s has two handlers", name);
    restRoutes.add(RestRoute.of(restPath, name));
  }
}
