package org.vatchain.app.abci;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.net.Listener;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Daemons;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.Response;

/** ABCI over TCP: requests behind a varint length, answered in order, a thread to a connection. */
public final class SocketServer implements Listener {
  /** A whole genesis is one request. */
  static final int REQUEST_BYTES_MAX = 1 << 30;

  private static final Logger LOG = LoggerFactory.getLogger(SocketServer.class);
  private static final int CONNECTIONS_MAX = 32;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Duration DRAIN_TIME = Duration.ofSeconds(5);

  private final Application application;
  private final ServerSocket listener;
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("abci"));

  public SocketServer(Application application, InetSocketAddress address) throws IOException {
    this.application = application;
    this.listener = new ServerSocket(address.getPort(), CONNECTIONS_MAX, address.getAddress());
    threads.execute(this::accept);
  }

  @Override
  public int port() {
    return listener.getLocalPort();
  }

  /** Answers the requests that have arrived, such as the Commit at halt-height, then hangs up. */
  @Override
  public void close() {
    quietly(listener);
    connections.forEach(socket -> quietly(socket::shutdownInput));
    MoreExecutors.shutdownAndAwaitTermination(threads, DRAIN_TIME);
    connections.forEach(SocketServer::quietly);
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket socket = listener.accept();
        if (connections.size() >= CONNECTIONS_MAX) {
          socket.close();
        } else {
          connections.add(socket);
          threads.execute(() -> serve(socket));
        }
      } catch (IOException | RejectedExecutionException e) {
        LOG.debug("no connection was accepted", e);
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(listener.isClosed() ? 0 : 100));
      }
    }
  }

  private void serve(Socket socket) {
    try (socket;
        OutputStream out = new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES)) {
      socket.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES);
      for (int first = in.read(); first >= 0; first = in.read()) {
        Response response = answerNext(first, in);
        response.writeDelimitedTo(out);
        if (response.hasException()) {
          return;
        } else if (response.hasFlush()) {
          out.flush();
        }
      }
    } catch (IOException e) {
      LOG.debug("an ABCI connection ended", e);
    } finally {
      connections.remove(socket);
    }
  }

  private Response answerNext(int firstByte, InputStream in) throws IOException {
    Request request;
    try {
      request = Frames.read(firstByte, in);
    } catch (BadInput e) {
      return Application.wrongDialect(String.valueOf(e.getMessage()));
    }
    return application.answer(request);
  }

  private static void quietly(Closeable action) {
    try {
      action.close();
    } catch (IOException e) {
      LOG.debug("a socket was already closed", e);
    }
  }
}
