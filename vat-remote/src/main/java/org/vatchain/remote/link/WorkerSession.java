package org.vatchain.remote.link;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Status;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Daemons;
import org.vatchain.remote.tasks.Answer;
import org.vatchain.remote.tasks.Fence;
import org.vatchain.remote.tasks.TaskState;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.WorkerOptions;
import org.vatchain.worker.protocol.Trial;

/**
 * What a worker keeps in memory for one epoch of its node: an executor, and the open vats. It
 * outlasts a connection, so work goes on while the node is reconnecting.
 */
final class WorkerSession {
  /** Room for the full windows of 256 vats. Further tasks wait on the node. */
  private static final int CONCURRENCY = 1 << 14;

  private static final int DISK_THREADS = 32;

  private final String id = UUID.randomUUID().toString();
  private final NodeRun caller;
  private final ExecutorService threads;
  private final Executor cores;
  private final ExecutorService disk;
  private final BundleRequests bundles;
  private final LocalWorkers workers;
  private final ServedVats vats;
  private final Fence executor;
  private volatile Outbox outbox = new Outbox(null);

  WorkerSession(NodeRun caller, WorkerFiles files, WorkerOptions options, int threadCount) {
    this.caller = caller;
    threads = Executors.newFixedThreadPool(threadCount, Daemons.named("vat"));
    cores = new Cores(threads);
    disk = Executors.newFixedThreadPool(DISK_THREADS, Daemons.named("vat-disk"));
    bundles = new BundleRequests(want -> outbox.send(want));
    workers = new LocalWorkers(files.vats(), options, bundles);
    vats = new ServedVats(files, workers);
    executor = new Fence(CONCURRENCY, this::start, this::tell);
  }

  NodeRun caller() {
    return caller;
  }

  /** Answers go to this connection from now on. The node asks again for any that it missed. */
  void attach(Outbox connection) {
    outbox.end(stream -> stream.onError(Status.ABORTED.asRuntimeException()));
    connection.send(new WorkerService.Welcome(id, executor.concurrency()));
    outbox = connection;
    bundles.repeat();
  }

  boolean isAttachedTo(Outbox connection) {
    return outbox == connection;
  }

  void hear(WorkerService.Item item) {
    if (item instanceof WorkerService.Ask ask) {
      executor.hear(ask.call());
    } else if (item instanceof WorkerService.Give given) {
      bundles.hear(given);
    }
  }

  List<Trial.Output> runOnCopy(Trial trial) {
    return workers.runOnCopy(trial);
  }

  /** Returns once nothing of this session can touch the disk. Uncommitted steps are lost. */
  void close(Status why) {
    // First, so that the node hears of no task that fails only because of this.
    outbox.end(stream -> stream.onError(why.asRuntimeException()));
    threads.shutdown();
    disk.shutdown();
    bundles.close();
    workers.close();
    vats.closeAll();
    Uninterruptibles.awaitTerminationUninterruptibly(threads);
    Uninterruptibles.awaitTerminationUninterruptibly(disk);
  }

  private void start(Bytes task, List<Bytes> inputs, Consumer<Bytes> done) {
    Request request = Request.CODEC.decodeUntrusted(task);
    try {
      (request.computes() ? cores : disk).execute(() -> done.accept(run(request, inputs)));
    } catch (RejectedExecutionException ignored) {
      // The session has closed, and nobody will ask for the result.
    }
  }

  private Bytes run(Request request, List<Bytes> inputs) {
    for (Bytes input : inputs) {
      if (Result.Failed.is(input)) {
        return input;
      }
    }
    try {
      return Result.CODEC.encode(request.runOn(vats));
    } catch (IOException | RuntimeException | Error e) {
      return Result.CODEC.encode(Result.Failed.of(e));
    }
  }

  /** After a result that no task depends on, the vat is idle, and the node may well be waiting. */
  private void tell(Answer answer) {
    if (answer.reply().result() == null) {
      outbox.enclose(new WorkerService.Tell(answer));
    } else if (answer.reply().state() == TaskState.COMPLETED) {
      outbox.send(new WorkerService.Tell(answer));
    } else {
      outbox.post(new WorkerService.Tell(answer));
    }
  }
}
