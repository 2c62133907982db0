package org.vatchain.cli.e2e;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.Response;

/** Stands between CometBFT and a node, to time each block and to make its voting take longer. */
final class AbciRelay implements AutoCloseable {
  /** Running totals. */
  record Tally(long blocks, long executingNanos) {}

  private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HostAndPort node;
  private final Duration voting;
  private final AtomicLong blocks = new AtomicLong();
  private final AtomicLong executingNanos = new AtomicLong();
  private volatile long askedAt;

  /** Each proposal waits for {@code voting} before the node may accept it. */
  AbciRelay(HostAndPort node, Duration voting) throws IOException {
    this.node = node;
    this.voting = voting;
    untilClosed(this::accept);
  }

  int port() {
    return server.getLocalPort();
  }

  Tally tally() {
    return new Tally(blocks.get(), executingNanos.get());
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
  }

  private interface Step {
    boolean run() throws IOException;
  }

  private void untilClosed(Step step) {
    threads.execute(
        () -> {
          try {
            for (boolean open = true; open; ) {
              open = step.run();
            }
          } catch (IOException closed) {
            // The benchmark notices that blocks have stopped.
          }
        });
  }

  private boolean accept() throws IOException {
    Socket comet = server.accept();
    Socket app = new Socket(node.getHost(), node.getPort());
    comet.setTcpNoDelay(true);
    app.setTcpNoDelay(true);
    InputStream requests = new BufferedInputStream(comet.getInputStream());
    InputStream responses = new BufferedInputStream(app.getInputStream());
    untilClosed(() -> pass(Request.parseDelimitedFrom(requests), app.getOutputStream()));
    untilClosed(() -> pass(Response.parseDelimitedFrom(responses), comet.getOutputStream()));
    return true;
  }

  private boolean pass(@Nullable Request request, OutputStream out) throws IOException {
    if (request == null) {
      return false;
    }
    if (request.hasProcessProposal()) {
      Uninterruptibles.sleepUninterruptibly(voting);
    } else if (request.hasFinalizeBlock() || request.hasCommit()) {
      askedAt = System.nanoTime();
    }
    request.writeDelimitedTo(out);
    return true;
  }

  private boolean pass(@Nullable Response response, OutputStream out) throws IOException {
    if (response == null) {
      return false;
    }
    if (response.hasFinalizeBlock() || response.hasCommit()) {
      executingNanos.addAndGet(System.nanoTime() - askedAt);
      blocks.addAndGet(response.hasCommit() ? 1 : 0);
    }
    response.writeDelimitedTo(out);
    return true;
  }
}
