package org.vatchain.app.net;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.vatchain.cdp.Daemons;

/** A running gRPC server, and the threads that it answers on. */
public final class GrpcListener implements Listener {
  private static final Duration DRAIN_TIME = Duration.ofSeconds(5);

  private final Server server;
  private final ExecutorService threads;

  /** Its own, so that no other server's traffic can delay it. */
  private final EventLoopGroup transport =
      new MultiThreadIoEventLoopGroup(
          1, Daemons.named("grpc-transport"), NioIoHandler.newFactory());

  /** Starts a server, and shuts {@code threads} down with it. */
  public GrpcListener(NettyServerBuilder builder, ExecutorService threads) throws IOException {
    this.threads = threads;
    try {
      this.server =
          builder
              .bossEventLoopGroup(transport)
              .workerEventLoopGroup(transport)
              .channelFactory(ConnectionLimit::serverChannel)
              .build()
              .start();
    } catch (IOException e) {
      stopThreads();
      throw e;
    }
  }

  /** A service whose methods all go to one function, which is given the method's full name. */
  @SuppressWarnings("unchecked") // Generated services take and give messages.
  public static ServerServiceDefinition service(
      ServiceDescriptor descriptor, BiFunction<String, Message, Message> handler) {
    ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(descriptor);
    for (MethodDescriptor<?, ?> method : descriptor.getMethods()) {
      service.addMethod(
          (MethodDescriptor<Message, Message>) method,
          ServerCalls.asyncUnaryCall(
              (request, replies) -> {
                try {
                  replies.onNext(handler.apply(method.getFullMethodName(), request));
                  replies.onCompleted();
                } catch (StatusRuntimeException e) {
                  replies.onError(e);
                }
              }));
    }
    return service.build();
  }

  @Override
  public int port() {
    return server.getPort();
  }

  @Override
  public void close() {
    try {
      if (!server.shutdown().awaitTermination(DRAIN_TIME.toMillis(), TimeUnit.MILLISECONDS)) {
        server.shutdownNow().awaitTermination(DRAIN_TIME.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      server.shutdownNow();
      Thread.currentThread().interrupt();
    }
    stopThreads();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // They are daemons, with nothing left to do.
  private void stopThreads() {
    threads.shutdown();
    transport.shutdownGracefully(0, DRAIN_TIME.toMillis(), TimeUnit.MILLISECONDS);
  }
}
