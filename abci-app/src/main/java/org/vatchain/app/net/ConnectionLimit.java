package org.vatchain.app.net;

import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ServerChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import java.util.concurrent.Semaphore;

/** Hangs up on connections past a number, which would use up the files that the stores need. */
final class ConnectionLimit extends ChannelInboundHandlerAdapter {
  static final int CONNECTIONS_MAX = 1024;

  private final Semaphore places = new Semaphore(CONNECTIONS_MAX);

  private ConnectionLimit() {}

  static ServerChannel serverChannel() {
    ServerChannel listening = new NioServerSocketChannel();
    listening.pipeline().addLast(new ConnectionLimit());
    return listening;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Adding a listener gives the same future back.
  public void channelRead(ChannelHandlerContext context, Object accepted) {
    Channel connection = (Channel) accepted;
    if (places.tryAcquire()) {
      connection.closeFuture().addListener(closed -> places.release());
      context.fireChannelRead(connection);
    } else {
      // It has no event loop yet, which an ordinary close needs.
      connection.unsafe().closeForcibly();
    }
  }
}
