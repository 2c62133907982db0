package org.vatchain.remote.link;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.worker.MemoryLimits;
import org.vatchain.worker.WorkerOptions;
import org.vatchain.worker.engine.WorkerVersion;

/** The server that runs vats for a node elsewhere. */
public final class WorkerServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerServer.class);

  /**
   * How a worker runs.
   *
   * @param tls the directory of its certificates, without which it listens only on loopback
   * @param threads how many vats run at once
   * @param onlineMax how many engines stay loaded
   */
  public record Options(
      HostAndPort address,
      @Nullable Path tls,
      int threads,
      int onlineMax,
      MemoryLimits memory,
      List<WorkerVersion> versions) {}

  private final WorkerFiles files;
  private final Options options;
  private final DirectoryLock lock;
  private final Tenancy tenancy;
  private final ExecutorService background = Executors.newCachedThreadPool(Daemons.named("host"));
  private final Server server;
  private final Timer reminders;
  private @Nullable WorkerSession session;
  private boolean connected;
  private boolean closed;

  private WorkerServer(WorkerFiles files, Options options, NettyServerBuilder builder) {
    this.files = files;
    this.options = options;
    lock = DirectoryLock.acquire(files.directory());
    try {
      tenancy = new Tenancy(Disk.DURABLE, files, Engines.describe(options.versions()));
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
    server = builder.addService(service()).build();
    reminders = Expiry.watch(options.tls());
  }

  /** Starts a worker in a directory that is new, or that a worker has used. */
  public static WorkerServer start(Path directory, Options options) {
    NettyServerBuilder builder = serverBuilder(options);
    WorkerFiles files = new WorkerFiles(directory);
    if (!files.exist()
        && Directories.list(directory).stream().anyMatch(entry -> !entry.endsWith("lock"))) {
      throw new BadInput(directory + " is not a worker's; give the worker a home of its own");
    }
    WorkerServer worker = new WorkerServer(files, options, builder);
    try {
      worker.server.start();
      return worker;
    } catch (IOException e) {
      worker.close();
      throw new BadInput(
          "cannot listen on " + options.address() + ": " + Throwables.getRootCause(e).getMessage(),
          e);
    }
  }

  /** Where it listens, with its port if that was 0. */
  public HostAndPort address() {
    return HostAndPort.fromParts(options.address().getHost(), server.getPort());
  }

  /** Stops at once. As in a crash, what was not committed is lost, and the node sends it again. */
  @Override
  public void close() {
    server.shutdownNow();
    reminders.cancel();
    synchronized (this) {
      closed = true;
      try (lock;
          tenancy) {
        endSession(Status.UNAVAILABLE);
      }
    }
    try {
      server.awaitTermination();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    background.shutdown();
  }

  private static NettyServerBuilder serverBuilder(Options options) {
    HostAndPort address = options.address();
    ServerCredentials credentials = Tls.forWorker(address, options.tls());
    try {
      return NettyServerBuilder.forAddress(
              new InetSocketAddress(address.getHost(), address.getPort()), credentials)
          // Hearing a call only queues its task, which is not worth a change of thread.
          .directExecutor()
          .flowControlWindow(WorkerService.WINDOW_BYTES)
          .maxInboundMessageSize(WorkerService.MESSAGE_BYTES_MAX)
          .keepAliveTime(WorkerService.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
          .keepAliveTimeout(WorkerService.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
          .permitKeepAliveTime(1, TimeUnit.SECONDS);
    } catch (IllegalArgumentException e) {
      throw Tls.unusable(options.tls(), e);
    }
  }

  private ServerServiceDefinition service() {
    return ServerServiceDefinition.builder(WorkerService.SERVICE)
        .addMethod(WorkerService.IDENTIFY, ServerCalls.asyncUnaryCall(this::identify))
        .addMethod(WorkerService.CONNECT, ServerCalls.asyncBidiStreamingCall(Connection::new))
        .addMethod(WorkerService.EXPORT, ServerCalls.asyncServerStreamingCall(this::export))
        .addMethod(WorkerService.TRY, ServerCalls.asyncUnaryCall(this::runOnCopy))
        .build();
  }

  private synchronized void identify(NodeRun caller, StreamObserver<WorkerService.Identity> reply) {
    try {
      tenancy.check(caller, connected);
      reply.onNext(new WorkerService.Identity(tenancy.id()));
      reply.onCompleted();
    } catch (StatusRuntimeException refusal) {
      reply.onError(logged(refusal));
    }
  }

  private synchronized void export(WorkerService.ArchiveName name, StreamObserver<Bytes> reply) {
    if (!tenancy.serves(name.node())) {
      reply.onError(logged(WorkerService.refusal(RemoteSite.STRANGER)));
      return;
    }
    ArchiveStream stream = new ArchiveStream((ServerCallStreamObserver<Bytes>) reply);
    background.execute(
        () -> stream.send(Disk.DURABLE, files.vat(name.vat()), name.step(), name.hash()));
  }

  /** The node limits how many run at once. */
  private synchronized void runOnCopy(
      WorkerService.Try request, StreamObserver<WorkerService.Tried> reply) {
    WorkerSession current = session;
    if (current == null || !tenancy.serves(request.node())) {
      reply.onError(WorkerService.refusal("it has no session with this node"));
      return;
    }
    background.execute(
        () -> {
          try {
            reply.onNext(new WorkerService.Tried(current.runOnCopy(request.trial())));
            reply.onCompleted();
          } catch (RuntimeException e) {
            reply.onError(WorkerService.refusal(Result.Failed.of(e).message()));
          }
        });
  }

  /** Resumes the session of the same epoch, and ends that of an earlier one. */
  private synchronized WorkerSession greet(WorkerService.Hello hello, Outbox connection) {
    NodeRun caller = hello.caller();
    if (closed) {
      throw Status.UNAVAILABLE.asRuntimeException();
    } else if (!hello.worker().equals(tenancy.id())) {
      throw WorkerService.refusal(RemoteSite.STRANGER);
    }
    tenancy.check(caller, connected);
    if (session == null || !session.caller().equals(caller)) {
      endSession(WorkerService.refusal("a later start of this node has taken it over").getStatus());
      tenancy.admit(caller);
      // The executor runs each step, so a vat's runtime runs nothing ahead by itself.
      WorkerOptions vats =
          new WorkerOptions(
              Disk.DURABLE,
              LocalCdp.ON_DEMAND,
              background,
              options.onlineMax(),
              options.memory(),
              options.versions());
      session = new WorkerSession(caller, files, vats, options.threads());
    }
    session.attach(connection);
    connected = true;
    LOG.info("serving node {} in its epoch {}", caller.node(), caller.epoch());
    return session;
  }

  private synchronized void part(Outbox connection, boolean forGood) {
    if (session != null && session.isAttachedTo(connection)) {
      connected = false;
      LOG.info(forGood ? "the node has stopped" : "lost the connection to the node");
      if (forGood) {
        endSession(Status.UNAVAILABLE);
      }
    }
  }

  private void endSession(Status why) {
    if (session != null) {
      session.close(why);
      session = null;
    }
  }

  private static StatusRuntimeException logged(StatusRuntimeException refusal) {
    LOG.warn("refused a node: {}", refusal.getStatus().getDescription());
    return refusal;
  }

  /** One stream from a node. */
  private final class Connection implements StreamObserver<WorkerService.Frame> {
    private final Outbox outbox;
    private @Nullable WorkerSession joined;

    Connection(StreamObserver<WorkerService.Frame> replies) {
      // With a handler, sending to a node that has gone is no error.
      ((ServerCallStreamObserver<WorkerService.Frame>) replies).setOnCancelHandler(() -> {});
      outbox = new Outbox(replies);
    }

    @Override
    public void onNext(WorkerService.Frame frame) {
      try {
        for (WorkerService.Item item : frame.items()) {
          if (joined != null) {
            joined.hear(item);
          } else if (item instanceof WorkerService.Hello hello) {
            joined = greet(hello, outbox);
          }
        }
      } catch (StatusRuntimeException refusal) {
        outbox.end(stream -> stream.onError(logged(refusal)));
      } catch (BadInput | LocalFault e) {
        outbox.end(
            stream ->
                stream.onError(logged(WorkerService.refusal(String.valueOf(e.getMessage())))));
        part(outbox, false);
      }
    }

    @Override
    public void onError(Throwable cause) {
      outbox.end(stream -> {});
      part(outbox, false);
    }

    @Override
    public void onCompleted() {
      part(outbox, true);
      outbox.end(StreamObserver::onCompleted);
    }
  }
}
