package org.vatchain.cli.e2e;

import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.swingset.Pace;
import org.vatchain.cosmos.tx.ProposerMessage;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.Response;
import org.vatchain.proto.abci.ResponsePrepareProposal;
import org.vatchain.proto.tx.Tx;
import org.vatchain.proto.v1.MsgSetPace;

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
  private volatile long proposedHeight;
  private volatile long pace = Pace.USUAL_PERCENT;
  private volatile @Nullable LongUnaryOperator whim;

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

  /** From now on, the node's proposals move the pace by this rule, or by its own if it is null. */
  void proposePace(@Nullable LongUnaryOperator rule) {
    whim = rule;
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
    } else if (request.hasPrepareProposal()) {
      proposedHeight = request.getPrepareProposal().getHeight();
    } else if (request.hasFinalizeBlock() || request.hasCommit()) {
      askedAt = System.nanoTime();
      for (ByteString tx : Iterables.limit(request.getFinalizeBlock().getTxsList(), 1)) {
        pace = paceIn(tx).orElse(pace);
      }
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
    LongUnaryOperator rule = whim;
    boolean rewrites = rule != null && response.hasPrepareProposal();
    (rewrites ? withPace(response, rule.applyAsLong(pace)) : response).writeDelimitedTo(out);
    return true;
  }

  private Response withPace(Response proposal, long percent) throws IOException {
    var changed = ResponsePrepareProposal.newBuilder();
    changed.addTxs(
        ProposerMessage.encode(
            MsgSetPace.newBuilder().setHeight(proposedHeight).setPercent(percent).build()));
    for (ByteString tx : proposal.getPrepareProposal().getTxsList()) {
      if (paceIn(tx).isEmpty()) {
        changed.addTxs(tx);
      }
    }
    return Response.newBuilder().setPrepareProposal(changed).build();
  }

  private static OptionalLong paceIn(ByteString tx) throws IOException {
    Any message = Tx.parseFrom(tx).getBody().getMessages(0);
    return message.is(MsgSetPace.class)
        ? OptionalLong.of(message.unpack(MsgSetPace.class).getPercent())
        : OptionalLong.empty();
  }
}
