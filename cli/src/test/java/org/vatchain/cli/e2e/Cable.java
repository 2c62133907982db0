package org.vatchain.cli.e2e;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP proxy from one peer to another, which a test can cut. */
final class Cable implements AutoCloseable {
  /** What becomes of the bytes. */
  enum State {
    WHOLE,
    /** They wait, and neither end is told, as when packets are dropped. */
    STALLED,
    /** Connections are closed, and so are new ones. */
    SEVERED
  }

  private final HostAndPort target;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private State state = State.WHOLE;

  Cable(HostAndPort target) throws IOException {
    this.target = target;
    listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  synchronized void set(State newState) {
    state = newState;
    if (state == State.SEVERED) {
      sockets.forEach(this::hangUp);
    }
    notifyAll();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    set(State.SEVERED);
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        connect(listener.accept());
      }
    } catch (IOException closed) {
      sockets.forEach(this::hangUp);
    }
  }

  private void connect(Socket near) {
    try {
      Socket far = new Socket(target.getHost(), target.getPort());
      for (Socket socket : List.of(near, far)) {
        socket.setTcpNoDelay(true);
        sockets.add(socket);
      }
      threads.execute(() -> carry(near, far));
      threads.execute(() -> carry(far, near));
    } catch (IOException peerIsDown) {
      hangUp(near);
    }
  }

  private void carry(Socket from, Socket to) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      InputStream in = from.getInputStream();
      for (int count = in.read(buffer); count >= 0 && passes(); count = in.read(buffer)) {
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException | InterruptedException ended) {
      // Either end may be killed at any time, and the other then sees its connection close.
    } finally {
      sockets.remove(from);
    }
  }

  private synchronized boolean passes() throws InterruptedException {
    while (state == State.STALLED) {
      wait();
    }
    return state == State.WHOLE;
  }

  private void hangUp(Socket socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
