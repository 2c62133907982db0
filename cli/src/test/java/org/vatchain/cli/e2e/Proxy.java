package org.vatchain.cli.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.vatchain.cdp.Bytes;

/** Carries TCP to a server on loopback, as a network would: late, and not always to the end. */
final class Proxy implements AutoCloseable {
  /** What one read gave. No bytes mean the end. */
  private record Burst(Bytes bytes, long dueNanos) {}

  final AtomicLong burstsToServer = new AtomicLong();
  final AtomicLong burstsToClient = new AtomicLong();
  final AtomicLong bytesToClient = new AtomicLong();

  private final ServerSocket listener;
  private final int serverPort;
  private final long oneWayNanos;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile LongConsumer watcher = bytes -> {};

  Proxy(int serverPort, Duration roundTrip) throws IOException {
    this.serverPort = serverPort;
    oneWayNanos = roundTrip.toNanos() / 2;
    listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    spawn(this::accept);
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** Counts afresh. Before each burst goes to the client, the watcher is told the bytes so far. */
  void watch(LongConsumer newWatcher) {
    Stream.of(burstsToServer, burstsToClient, bytesToClient).forEach(count -> count.set(0));
    watcher = newWatcher;
  }

  /** Breaks every connection, and so loses what is under way. */
  void cut() {
    sockets.forEach(this::drop);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      try {
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        carry(client, server, bytes -> burstsToServer.incrementAndGet());
        carry(
            server,
            client,
            bytes -> {
              burstsToClient.incrementAndGet();
              watcher.accept(bytesToClient.addAndGet(bytes));
            });
      } catch (IOException serverIsDown) {
        drop(client);
      }
    }
  }

  private void carry(Socket from, Socket to, LongConsumer counter) throws IOException {
    from.setTcpNoDelay(true);
    sockets.add(from);
    BlockingQueue<Burst> underWay = new LinkedBlockingQueue<>();
    spawn(
        () -> {
          try {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
              underWay.add(
                  new Burst(
                      Bytes.wrap(Arrays.copyOf(buffer, count)), System.nanoTime() + oneWayNanos));
            }
          } finally {
            underWay.add(new Burst(Bytes.EMPTY, 0));
          }
        });
    spawn(
        () -> {
          try {
            for (Burst burst = underWay.take(); burst.bytes.size() > 0; burst = underWay.take()) {
              while (System.nanoTime() - burst.dueNanos < 0) {
                LockSupport.parkNanos(burst.dueNanos - System.nanoTime());
              }
              counter.accept(burst.bytes.size());
              to.getOutputStream().write(burst.bytes.array());
            }
          } finally {
            drop(from);
            drop(to);
          }
        });
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private interface Pump {
    void run() throws IOException, InterruptedException;
  }

  private static void spawn(Pump pump) {
    Thread thread =
        new Thread(
            () -> {
              try {
                pump.run();
              } catch (IOException | InterruptedException ignored) {
                // Its socket has been closed.
              }
            },
            "proxy");
    thread.setDaemon(true);
    thread.start();
  }
}
