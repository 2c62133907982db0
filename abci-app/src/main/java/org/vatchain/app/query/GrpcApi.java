package org.vatchain.app.query;

import com.google.protobuf.Message;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServiceDescriptor;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import org.vatchain.app.net.GrpcListener;
import org.vatchain.app.net.Listener;
import org.vatchain.cdp.Daemons;

/** The queries over gRPC, with reflection. */
public final class GrpcApi {
  static final int THREADS = 8;

  private static final int CALLS_PER_CONNECTION_MAX = 256;
  private static final Metadata.Key<String> HEIGHT =
      Metadata.Key.of(Queries.HEIGHT_HEADER, Metadata.ASCII_STRING_MARSHALLER);
  private static final Context.Key<CallHeaders> HEADERS = Context.key("headers");

  private record CallHeaders(Metadata received, Metadata toSend) {}

  private GrpcApi() {}

  @SuppressWarnings("deprecation") // Many clients know only reflection's v1alpha.
  public static Listener listen(Queries queries, InetSocketAddress address) throws IOException {
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(address)
            .maxInboundMessageSize(Queries.REQUEST_BYTES_MAX)
            .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION_MAX)
            .intercept(new HeaderPassing())
            .addService(ProtoReflectionServiceV1.newInstance())
            .addService(ProtoReflectionService.newInstance());
    for (ServiceDescriptor service :
        GrpcServices.of(queries.routes(), queries.modules().packedTypes())) {
      server.addService(
          GrpcListener.service(service, (method, request) -> call(queries, method, request)));
    }
    return new GrpcListener(server, Executors.newFixedThreadPool(THREADS, Daemons.named("grpc")));
  }

  private static Message call(Queries queries, String method, Message request) {
    CallHeaders headers = HEADERS.get();
    Queries.Answer answer = queries.call(method, request, headers.received().get(HEIGHT));
    headers.toSend().put(HEIGHT, Long.toString(answer.height()));
    return answer.message();
  }

  /** Lets a handler read the call's headers, and add to those of the response. */
  private static final class HeaderPassing implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, A> call, Metadata received, ServerCallHandler<Q, A> next) {
      CallHeaders headers = new CallHeaders(received, new Metadata());
      ServerCall<Q, A> adding =
          new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
            @Override
            public void sendHeaders(Metadata sent) {
              sent.merge(headers.toSend());
              super.sendHeaders(sent);
            }
          };
      return Contexts.interceptCall(
          Context.current().withValue(HEADERS, headers), adding, received, next);
    }
  }
}
