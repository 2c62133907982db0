package org.vatchain.app.query;

import com.google.protobuf.ByteString;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.DecompressorRegistry;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.vatchain.app.net.CallLimits;
import org.vatchain.app.net.GrpcListener;
import org.vatchain.app.net.Listener;
import org.vatchain.cdp.Daemons;

/** The queries over gRPC, with reflection. */
public final class GrpcApi {

  private static final int CALLS_PER_CONNECTION_MAX = 256;

  /** What a client may send on a call before the server has counted it. */
  private static final int WINDOW_BYTES = 64 << 10;

  /** Clients reconnect unnoticed, and calls that have stalled are dropped with all they hold. */
  private static final Duration CONNECTION_AGE_MAX = Duration.ofMinutes(5);

  private static final Duration CONNECTION_GRACE = Duration.ofMinutes(1);
  private static final Duration HANDSHAKE_TIME_MAX = Duration.ofSeconds(10);

  private static final Metadata.Key<String> HEIGHT =
      Metadata.Key.of(Queries.HEIGHT_HEADER, Metadata.ASCII_STRING_MARSHALLER);
  private static final Context.Key<CallHeaders> HEADERS = Context.key("headers");

  private record CallHeaders(Metadata received, Metadata toSend) {}

  private final Queries queries;

  /** Its queue has only calls that are in progress, which {@link CallLimits} bounds. */
  private final ThreadPoolExecutor threads;

  private GrpcApi(Queries queries) {
    this.queries = queries;
    threads =
        new ThreadPoolExecutor(
            queries.threads(),
            queries.threads(),
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Daemons.named("grpc"));
  }

  @SuppressWarnings("deprecation") // Many clients know only reflection's v1alpha.
  public static Listener listen(Queries queries, InetSocketAddress address) throws IOException {
    GrpcApi api = new GrpcApi(queries);
    CallLimits limits = new CallLimits(queries.unsentAnswers());
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(address)
            .directExecutor()
            .maxInboundMessageSize(Queries.REQUEST_BYTES_MAX)
            .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION_MAX)
            .flowControlWindow(WINDOW_BYTES)
            .maxConnectionAge(CONNECTION_AGE_MAX.toSeconds(), TimeUnit.SECONDS)
            .maxConnectionAgeGrace(CONNECTION_GRACE.toSeconds(), TimeUnit.SECONDS)
            .handshakeTimeout(HANDSHAKE_TIME_MAX.toSeconds(), TimeUnit.SECONDS)
            // A compressed request would be a thousand times the size that was counted.
            .decompressorRegistry(
                DecompressorRegistry.emptyInstance().with(io.grpc.Codec.Identity.NONE, false))
            .addStreamTracerFactory(limits)
            .intercept(new HeaderPassing())
            .intercept(limits)
            .addService(unparsed(ProtoReflectionServiceV1.newInstance().bindService()))
            .addService(unparsed(ProtoReflectionService.newInstance().bindService()));
    for (ServiceDescriptor service :
        GrpcServices.of(queries.routes(), queries.modules().packedTypes())) {
      server.addService(api.serve(service));
    }
    return new GrpcListener(server, api.threads);
  }

  private static ServerServiceDefinition unparsed(ServerServiceDefinition service) {
    return ServerInterceptors.useMarshalledMessages(service, GrpcServices.UNPARSED);
  }

  @SuppressWarnings("unchecked") // GrpcServices gives every method these types.
  private ServerServiceDefinition serve(ServiceDescriptor descriptor) {
    ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(descriptor);
    for (MethodDescriptor<?, ?> method : descriptor.getMethods()) {
      service.addMethod(
          (MethodDescriptor<ByteString, ByteString>) method,
          ServerCalls.asyncUnaryCall(
              (request, replies) -> enqueue(method.getFullMethodName(), request, replies)));
    }
    return service.build();
  }

  private void enqueue(String method, ByteString request, StreamObserver<ByteString> replies) {
    CallHeaders headers = HEADERS.get();
    Runnable task =
        () -> {
          try {
            Queries.Answer answer =
                queries.call(
                    method,
                    request.size(),
                    Queries.parsing(request),
                    headers.received().get(HEIGHT));
            headers.toSend().put(HEIGHT, Long.toString(answer.height()));
            replies.onNext(answer.message().toByteString());
            replies.onCompleted();
          } catch (StatusRuntimeException e) {
            replies.onError(e);
          }
        };
    // A cancelled call no longer counts against any limit, so its request must go too.
    ((ServerCallStreamObserver<ByteString>) replies).setOnCancelHandler(() -> threads.remove(task));
    threads.execute(task);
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
