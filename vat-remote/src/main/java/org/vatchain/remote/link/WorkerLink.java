package org.vatchain.remote.link;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.remote.tasks.Call;
import org.vatchain.remote.tasks.TaskClient;
import org.vatchain.remote.tasks.TaskClient.Ticket;
import org.vatchain.worker.protocol.BundleSource;

/**
 * A node's session with one worker, kept up through any number of connections. After a broken one
 * it repeats what is unanswered. If the worker has restarted, every unfinished task fails with
 * {@link Restarted}, and a new session begins. Thread-safe.
 */
final class WorkerLink implements AutoCloseable {
  /** The worker has lost all that it had not committed, and has no vat open. */
  static final class Restarted extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** The connection of one session. A former session's calls must never reach a later one. */
  private static final class Route {
    final String session;
    volatile Outbox outbox;

    Route(String session, Outbox outbox) {
      this.session = session;
      this.outbox = outbox;
    }

    void carry(Call call) {
      if (call instanceof Call.Reap) {
        outbox.enclose(new WorkerService.Ask(call));
      } else {
        outbox.post(new WorkerService.Ask(call));
      }
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(WorkerLink.class);
  private static final Duration GOODBYE_PATIENCE = Duration.ofSeconds(5);

  private final WorkerChannel channel;
  private final WorkerService.Hello hello;
  private final BundleSource bundles;
  private final ScheduledExecutorService chores =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("worker-link"));
  private final CountDownLatch parted = new CountDownLatch(1);

  private volatile Route route = new Route("", new Outbox(null));
  private volatile CompletableFuture<TaskClient> session = new CompletableFuture<>();

  /** Why the worker cannot be reached, while that is so. */
  private volatile @Nullable String outage;

  private volatile boolean ended;

  /** Takes over the channel, and starts to connect. */
  WorkerLink(WorkerChannel channel, WorkerService.Hello hello, BundleSource bundles) {
    this.channel = channel;
    this.hello = hello;
    this.bundles = bundles;
    chores.execute(this::connect);
  }

  /** Does {@code work} in the current session, and again in the next if the worker restarts. */
  @CanIgnoreReturnValue
  <T> T persist(BooleanSupplier wanted, Function<TaskClient, T> work) {
    while (true) {
      try {
        return work.apply(await(session, wanted));
      } catch (Restarted ignored) {
        // The next session is in place by now.
      }
    }
  }

  /** Has requests run in order, and gives the result of the last, as {@link #resultOf} does. */
  @CanIgnoreReturnValue
  <R extends Result> R ask(
      TaskClient current, List<Request> chain, Class<R> type, BooleanSupplier wanted) {
    return resultOf(
        current.submitChain(Lists.transform(chain, Request.CODEC::encode)), type, wanted);
  }

  /** Waits for a task for as long as it is wanted, and throws what it failed with. */
  <R extends Result> R resultOf(Ticket ticket, Class<R> type, BooleanSupplier wanted) {
    Result result = Result.CODEC.decode(await(ticket.result(), wanted));
    if (result instanceof Result.Failed failed) {
      LocalFault fault = channel.fault(failed.message());
      throw failed.breach() ? new IllegalStateException(fault.getMessage()) : fault;
    }
    return type.cast(result);
  }

  /** Waits a while for a task, and says whether it has ended in any way. */
  boolean endsWithin(Ticket ticket, Duration patience) {
    if (!ticket.result().isDone()) {
      route.outbox.flush();
    }
    try {
      Uninterruptibles.getUninterruptibly(ticket.result(), patience);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return ticket.result().isDone();
    }
  }

  LocalFault fault(String what) {
    return channel.fault(what);
  }

  /** Fails whatever waits, and has the worker close every vat if it can be reached. */
  @Override
  public void close() {
    boolean reachable = outage == null && !ended && session.isDone();
    end(channel.fault("the node is stopping"));
    route.outbox.end(StreamObserver::onCompleted);
    if (reachable && !Uninterruptibles.awaitUninterruptibly(parted, GOODBYE_PATIENCE)) {
      LOG.warn("the worker at {} may keep its vats open until the next start", channel.address());
    }
    channel.close();
  }

  private <T> T await(Future<T> future, BooleanSupplier wanted) {
    if (!future.isDone()) {
      route.outbox.flush();
    }
    while (true) {
      try {
        return requireNonNull(Uninterruptibles.getUninterruptibly(future, Waiting.RETRY_INTERVAL));
      } catch (ExecutionException e) {
        Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
        throw new IllegalStateException(e);
      } catch (TimeoutException e) {
        checkState(wanted.getAsBoolean(), "this runtime is closed");
        String why = outage;
        if (why != null) {
          channel.waiting().goOn(why);
        }
      }
    }
  }

  private void connect() {
    Connection connection = new Connection();
    connection.outbox = new Outbox(channel.connect(connection));
    connection.outbox.send(hello);
  }

  private synchronized void welcome(WorkerService.Welcome welcome, Outbox outbox) {
    if (ended) {
      return;
    }
    outage = null;
    channel.waiting().end();
    if (welcome.session().equals(route.session)) {
      route.outbox = outbox;
      session.join().repeat();
    } else {
      Route own = new Route(welcome.session(), outbox);
      route = own;
      TaskClient next = new TaskClient(welcome.concurrency(), own::carry);
      replaceSession(CompletableFuture.completedFuture(next), new Restarted());
    }
  }

  private synchronized void end(LocalFault fault) {
    if (!ended) {
      ended = true;
      chores.shutdownNow();
      replaceSession(CompletableFuture.failedFuture(fault), fault);
    }
  }

  private void replaceSession(CompletableFuture<TaskClient> next, RuntimeException why) {
    CompletableFuture<TaskClient> former = session;
    session = next;
    if (!former.completeExceptionally(why)) {
      former.join().abandon(why);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure to connect comes to the listener.
  private synchronized void later(Runnable chore, Duration delay) {
    if (!ended) {
      chores.schedule(chore, delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void give(Hash content) {
    try {
      route.outbox.send(new WorkerService.Give(content, bundles.fetch(content)));
    } catch (LocalFault missing) {
      route.outbox.send(new WorkerService.Give(content, null));
    }
  }

  /** Hears one connection, on the network's thread. */
  private final class Connection implements StreamObserver<WorkerService.Frame> {
    volatile Outbox outbox = new Outbox(null);

    @Override
    public void onNext(WorkerService.Frame frame) {
      for (WorkerService.Item item : frame.items()) {
        if (item instanceof WorkerService.Welcome welcome) {
          welcome(welcome, outbox);
        } else if (item instanceof WorkerService.Want want) {
          later(() -> give(want.content()), Duration.ZERO);
        } else if (item instanceof WorkerService.Tell tell && !ended) {
          session.join().hear(tell.answer());
        }
      }
    }

    @Override
    public void onError(Throwable cause) {
      outbox.end(stream -> {});
      Status status = Status.fromThrowable(cause);
      LocalFault fault = channel.lastingFault(status);
      outage = channel.describe(status);
      if (ended) {
        parted.countDown();
      } else if (fault != null) {
        end(fault);
      } else {
        later(WorkerLink.this::connect, Waiting.RETRY_INTERVAL);
      }
    }

    @Override
    public void onCompleted() {
      onError(Status.UNAVAILABLE.asRuntimeException());
    }
  }
}
