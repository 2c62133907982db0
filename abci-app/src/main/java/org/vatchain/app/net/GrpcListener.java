package org.vatchain.app.net;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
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
