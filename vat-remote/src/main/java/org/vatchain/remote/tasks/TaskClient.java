package org.vatchain.remote.tasks;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/**
 * The caller's side of the protocol. It gives each task an index, reads its result, and reaps it
 * once no other task needs it. It never waits, and has no clock: whoever suspects that a message
 * was lost calls {@link #repeat}. Thread-safe.
 */
public final class TaskClient {
  private enum Phase {
    /** Every index is taken. */
    QUEUED,
    SUBMITTING,
    RUNNING,
    /** The result is read, but a dependent may still need it. */
    FINISHED,
    REAPING
  }

  /** A task that has been handed in. */
  public static final class Ticket {
    private final long serial;
    private final Bytes task;
    private final boolean dependencyOnly;
    private final CompletableFuture<Bytes> result = new CompletableFuture<>();
    private List<Ticket> dependencies;
    private Phase phase = Phase.QUEUED;
    private int index;
    private int unfinishedDependents;

    private Ticket(long serial, Bytes task, List<Ticket> dependencies, boolean dependencyOnly) {
      this.serial = serial;
      this.task = task;
      this.dependencies = dependencies;
      this.dependencyOnly = dependencyOnly;
    }

    public Future<Bytes> result() {
      return result;
    }

    private boolean isFinished() {
      return phase == Phase.FINISHED || phase == Phase.REAPING;
    }
  }

  private final int concurrency;
  private final Consumer<Call> calls;
  private final Queue<Ticket> queued = new ArrayDeque<>();

  /** By index. In the order of submission, so that a dependency is repeated first. */
  private final Map<Integer, Ticket> placed = new LinkedHashMap<>();

  private final BitSet taken = new BitSet();
  private long lastSerial;
  private @Nullable RuntimeException abandoned;

  /** {@code calls} may lose, repeat or delay what it is given, but must not wait. */
  public TaskClient(int concurrency, Consumer<Call> calls) {
    this.concurrency = concurrency;
    this.calls = calls;
  }

  /** Has a task run once, after others. Those that have already finished give it no input. */
  @CanIgnoreReturnValue
  public synchronized Ticket submit(Bytes task, List<Ticket> after) {
    return enqueue(task, after, false);
  }

  /** Has tasks run in order, each given the result of the one before. Only the last comes back. */
  public synchronized Ticket submitChain(List<Bytes> tasks) {
    checkArgument(tasks.size() <= concurrency, "%s tasks cannot all have an index", tasks.size());
    List<Ticket> after = List.of();
    for (Bytes task : tasks.subList(0, tasks.size() - 1)) {
      after = List.of(enqueue(task, after, true));
    }
    return enqueue(tasks.get(tasks.size() - 1), after, false);
  }

  public synchronized void hear(Answer answer) {
    Ticket ticket = placed.get(answer.index());
    Reply reply = answer.reply();
    if (ticket == null || ticket.serial != answer.serial() || reply.refusal() != null) {
      // Either it is stale, or the call came too soon and is still to be repeated.
      return;
    }
    if (reply.state() == TaskState.READY) {
      placed.remove(ticket.index);
      taken.clear(ticket.index);
      placeQueued();
    } else if (reply.result() != null && !ticket.isFinished()) {
      ticket.result.complete(reply.result());
      finish(ticket);
    } else if (ticket.phase == Phase.SUBMITTING) {
      ticket.phase = Phase.RUNNING;
      if (reply.state() != TaskState.EXECUTING) {
        // It has ended already, so its notice was lost.
        send(ticket);
      }
    }
  }

  /** Sends again whatever is unanswered, and asks for the results whose notices may be lost. */
  public synchronized void repeat() {
    placed.values().forEach(this::send);
  }

  /** Whether every task has been reaped. */
  public synchronized boolean isIdle() {
    return placed.isEmpty();
  }

  /** Fails every unfinished task, now and later, because the executor is no more. */
  public synchronized void abandon(RuntimeException cause) {
    abandoned = cause;
    Iterables.concat(placed.values(), queued)
        .forEach(ticket -> ticket.result.completeExceptionally(cause));
    placed.clear();
    queued.clear();
  }

  private Ticket enqueue(Bytes task, List<Ticket> after, boolean dependencyOnly) {
    Ticket ticket = new Ticket(++lastSerial, task, after, dependencyOnly);
    if (abandoned == null) {
      queued.add(ticket);
      placeQueued();
    } else {
      ticket.result.completeExceptionally(abandoned);
    }
    return ticket;
  }

  /** A queued task keeps no result from being reaped, so waiting for an index cannot deadlock. */
  private void placeQueued() {
    while (!queued.isEmpty() && placed.size() < concurrency) {
      Ticket ticket = queued.remove();
      ticket.dependencies =
          ImmutableList.copyOf(Iterables.filter(ticket.dependencies, each -> !each.isFinished()));
      ticket.dependencies.forEach(dependency -> dependency.unfinishedDependents++);
      ticket.index = taken.nextClearBit(0);
      ticket.phase = Phase.SUBMITTING;
      taken.set(ticket.index);
      placed.put(ticket.index, ticket);
      send(ticket);
    }
  }

  private void finish(Ticket ticket) {
    ticket.phase = Phase.FINISHED;
    for (Ticket dependency : ticket.dependencies) {
      dependency.unfinishedDependents--;
      if (dependency.dependencyOnly) {
        finish(dependency);
      } else {
        maybeReap(dependency);
      }
    }
    ticket.dependencies = List.of();
    maybeReap(ticket);
  }

  private void maybeReap(Ticket ticket) {
    if (ticket.phase == Phase.FINISHED && ticket.unfinishedDependents == 0) {
      ticket.phase = Phase.REAPING;
      send(ticket);
    }
  }

  /** Sends the call that takes a task out of its phase. */
  private void send(Ticket ticket) {
    switch (ticket.phase) {
      case SUBMITTING -> {
        List<Integer> indices = Lists.transform(ticket.dependencies, each -> each.index);
        Submission submission = new Submission(ticket.task, indices, ticket.dependencyOnly);
        calls.accept(new Call.Submit(ticket.index, ticket.serial, submission));
      }
      case RUNNING -> {
        if (!ticket.dependencyOnly) {
          calls.accept(new Call.Retrieve(ticket.index, ticket.serial));
        }
      }
      case REAPING -> calls.accept(new Call.Reap(ticket.index, ticket.serial));
      case QUEUED, FINISHED -> {}
    }
  }
}
