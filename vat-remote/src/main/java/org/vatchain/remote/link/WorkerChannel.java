package org.vatchain.remote.link;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandshakeTimeoutException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;

/** The way to one address, and the calls that need no session. They wait for the worker. */
public final class WorkerChannel implements AutoCloseable {
  /** Longer than a worker takes to notice that a machine has lost its power. */
  private static final Duration RIVAL_PATIENCE =
      Duration.ofSeconds(3 * WorkerService.KEEPALIVE_SECONDS);

  /** A trial's last delivery may begin just before its patience ends. */
  private static final Duration TRIAL_DEADLINE = Trial.PATIENCE.multipliedBy(2);

  private final HostAndPort address;
  private final boolean secure;
  private final ManagedChannel channel;
  private final Waiting waiting;

  public WorkerChannel(HostAndPort address, @Nullable Path tls) {
    this.address = address;
    secure = tls != null;
    waiting = new Waiting(address);
    ChannelCredentials credentials = Tls.forNode(address, tls);
    try {
      channel =
          NettyChannelBuilder.forAddress(address.getHost(), address.getPort(), credentials)
              .overrideAuthority(Tls.WORKER_NAME)
              .proxyDetector(target -> null)
              .directExecutor()
              .disableRetry()
              .flowControlWindow(WorkerService.WINDOW_BYTES)
              .maxInboundMessageSize(WorkerService.MESSAGE_BYTES_MAX)
              .keepAliveTime(WorkerService.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
              .keepAliveTimeout(WorkerService.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
              .build();
    } catch (IllegalArgumentException e) {
      throw tls == null ? new BadInput(address + " is not an address", e) : Tls.unusable(tls, e);
    }
  }

  public HostAndPort address() {
    return address;
  }

  /** The id of the worker that listens there, or else its reason to refuse this caller. */
  public String identify(NodeRun caller) {
    return identify(caller, RIVAL_PATIENCE);
  }

  /** A run that seems to be connected may be this node's own last one, so it is waited out. */
  String identify(NodeRun caller, Duration rivalPatience) {
    Stopwatch waited = Stopwatch.createStarted();
    while (true) {
      try {
        String worker =
            ClientCalls.blockingUnaryCall(
                    channel, WorkerService.IDENTIFY, CallOptions.DEFAULT, caller)
                .worker();
        waiting.end();
        return worker;
      } catch (StatusRuntimeException e) {
        if (Throwables.getCausalChain(e).stream()
            .anyMatch(
                cause ->
                    cause instanceof SSLException
                        && !(cause instanceof SslHandshakeTimeoutException))) {
          throw fault(
              "TLS failed (%s); both need their certificates from one run of \"vatd worker certificates\""
                  .formatted(describe(e.getStatus())));
        } else if (e.getStatus().getCode() == Status.Code.ALREADY_EXISTS
            && waited.elapsed().compareTo(rivalPatience) > 0) {
          throw fault(describe(e.getStatus()));
        }
        pauseAfter(e.getStatus());
      }
    }
  }

  /** Streams a vat's archive. After a broken connection it goes on, if the vat is still there. */
  public void export(
      String node, VatId vat, long step, Hash hash, OutputStream out, BooleanSupplier stillThere)
      throws IOException {
    WorkerService.ArchiveName name = new WorkerService.ArchiveName(node, vat, step, hash);
    for (ResumingStream resuming = new ResumingStream(out); ; resuming.rewind()) {
      ClientCall<WorkerService.ArchiveName, Bytes> call =
          channel.newCall(WorkerService.EXPORT, CallOptions.DEFAULT);
      try {
        for (Iterator<Bytes> pieces = ClientCalls.blockingServerStreamingCall(call, name);
            pieces.hasNext(); ) {
          resuming.write(pieces.next().array());
        }
        waiting.end();
        return;
      } catch (StatusRuntimeException e) {
        if (!stillThere.getAsBoolean()) {
          throw fault(vat + " has moved");
        }
        pauseAfter(e.getStatus());
      } finally {
        call.cancel("no more is wanted", null);
      }
    }
  }

  /** Unlike the other calls, this one fails if the worker cannot be reached. */
  List<Trial.Output> runOnCopy(String node, Trial trial) {
    try {
      return ClientCalls.blockingUnaryCall(
              channel,
              WorkerService.TRY,
              CallOptions.DEFAULT.withDeadlineAfter(TRIAL_DEADLINE),
              new WorkerService.Try(node, trial))
          .outputs();
    } catch (StatusRuntimeException e) {
      throw fault(describe(e.getStatus()));
    }
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  StreamObserver<WorkerService.Frame> connect(StreamObserver<WorkerService.Frame> listener) {
    channel.resetConnectBackoff();
    return ClientCalls.asyncBidiStreamingCall(
        channel.newCall(WorkerService.CONNECT, CallOptions.DEFAULT), listener);
  }

  Waiting waiting() {
    return waiting;
  }

  /** The fault that a call's end stands for, unless trying again may mend it. */
  @Nullable LocalFault lastingFault(Status status) {
    return switch (status.getCode()) {
      case FAILED_PRECONDITION, RESOURCE_EXHAUSTED -> fault(describe(status));
      case UNIMPLEMENTED -> fault("it is no worker, or is one of another release of vatd");
      default -> channel.isShutdown() ? fault("the node is stopping") : null;
    };
  }

  LocalFault fault(String what) {
    return new LocalFault("the worker at " + address + ": " + what);
  }

  String describe(Status status) {
    Throwable cause = status.getCause();
    String why =
        cause == null ? status.getDescription() : Throwables.getRootCause(cause).getMessage();
    return why == null ? "the connection was closed" : why;
  }

  private void pauseAfter(Status status) {
    LocalFault fault = lastingFault(status);
    if (fault != null) {
      throw fault;
    }
    // A worker that wants TLS hangs up on plain text, and says nothing.
    boolean hungUp =
        !secure
            && status.getCode() != Status.Code.ALREADY_EXISTS
            && !(status.getCause() instanceof ConnectException);
    waiting.goOn(describe(status) + (hungUp ? " (if it uses TLS, give --worker-tls)" : ""));
    Uninterruptibles.sleepUninterruptibly(Waiting.RETRY_INTERVAL);
    channel.resetConnectBackoff();
  }
}
