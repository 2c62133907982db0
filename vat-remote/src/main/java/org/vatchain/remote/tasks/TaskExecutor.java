package org.vatchain.remote.tasks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.remote.tasks.Reply.Refusal;

/**
 * The protocol's state machine, once for each index. Thread-safe.
 *
 * <pre>
 * READY ──Submit──▶ EXECUTING ──ends──▶ COMPLETED ──Reap──▶ READY
 *                       │                 │    ▲
 *             ends, with a dependent   gains   its last
 *                       │               one    one ends
 *                       │                 ▼    │
 *                       └─────────────▶ CONSUMING
 * </pre>
 *
 * Repeating an operation changes nothing.
 */
public final class TaskExecutor {
  /** Does the work. */
  public interface Runner {
    /**
     * Starts a task without waiting for it.
     *
     * @param inputs the results of its dependencies, in their order
     * @param done to be given the result, once, and not from inside this call
     */
    void start(Bytes task, List<Bytes> inputs, Consumer<Bytes> done);
  }

  /** Hears of each result that may be retrieved, as soon as there is one. It must not wait. */
  public interface Notices {
    void completed(int index, Reply retrieved);
  }

  /** What an index holds from Submit to Reap. */
  private static final class Slot {
    final int index;
    final Submission submission;

    /** The unfinished tasks that depend on this one. */
    final List<Slot> dependents = new ArrayList<>(1);

    boolean started;
    @Nullable Bytes result;

    Slot(int index, Submission submission) {
      this.index = index;
      this.submission = submission;
    }
  }

  private final @Nullable Slot[] slots;
  private final Runner runner;
  private final Notices notices;

  public TaskExecutor(int concurrency, Runner runner, Notices notices) {
    slots = new Slot[concurrency];
    this.runner = runner;
    this.notices = notices;
  }

  /** How many indices there are. They count from 0. */
  public int concurrency() {
    return slots.length;
  }

  public synchronized TaskState state(int index) {
    Slot slot = exists(index) ? slots[index] : null;
    if (slot == null) {
      return TaskState.READY;
    } else if (slot.result == null) {
      return TaskState.EXECUTING;
    }
    return slot.dependents.isEmpty() ? TaskState.COMPLETED : TaskState.CONSUMING;
  }

  public synchronized Reply submit(int index, Submission submission) {
    List<Integer> dependencies = submission.dependencies();
    if (!exists(index) || dependencies.contains(index)) {
      return refuse(index, Refusal.ILLEGAL_OPERATION);
    } else if (state(index) != TaskState.READY) {
      boolean repeated = slot(index).submission.equals(submission);
      return repeated ? succeed(index) : refuse(index, Refusal.ILLEGAL_OPERATION);
    }
    for (int dependency : dependencies) {
      if (state(dependency) == TaskState.READY) {
        return refuse(index, Refusal.NOT_READY);
      }
    }
    Slot slot = new Slot(index, submission);
    slots[index] = slot;
    dependencies.forEach(dependency -> slot(dependency).dependents.add(slot));
    maybeStart(slot);
    return succeed(index);
  }

  public synchronized Reply retrieve(int index) {
    TaskState state = state(index);
    if (state == TaskState.READY || slot(index).submission.dependencyOnly()) {
      return refuse(index, Refusal.ILLEGAL_OPERATION);
    } else if (state == TaskState.EXECUTING) {
      return refuse(index, Refusal.IN_PROGRESS);
    }
    return new Reply(state, null, slot(index).result);
  }

  public synchronized Reply reap(int index) {
    return switch (state(index)) {
      case READY -> exists(index) ? succeed(index) : refuse(index, Refusal.ILLEGAL_OPERATION);
      case EXECUTING -> refuse(index, Refusal.ILLEGAL_OPERATION);
      case CONSUMING -> refuse(index, Refusal.IN_USE);
      case COMPLETED -> {
        slots[index] = null;
        yield succeed(index);
      }
    };
  }

  private void maybeStart(Slot slot) {
    List<Bytes> inputs = new ArrayList<>(1);
    for (int dependency : slot.submission.dependencies()) {
      Bytes result = slot(dependency).result;
      if (result == null) {
        return;
      }
      inputs.add(result);
    }
    if (!slot.started) {
      slot.started = true;
      runner.start(slot.submission.task(), inputs, result -> complete(slot, result));
    }
  }

  private synchronized void complete(Slot slot, Bytes result) {
    slot.result = result;
    slot.submission.dependencies().forEach(dependency -> slot(dependency).dependents.remove(slot));
    slot.dependents.forEach(this::maybeStart);
    if (!slot.submission.dependencyOnly()) {
      notices.completed(slot.index, retrieve(slot.index));
    }
  }

  private boolean exists(int index) {
    return index >= 0 && index < slots.length;
  }

  private Slot slot(int index) {
    return requireNonNull(slots[index]);
  }

  private Reply succeed(int index) {
    return Reply.success(state(index));
  }

  private Reply refuse(int index, Refusal refusal) {
    return Reply.refused(state(index), refusal);
  }
}
