package org.vatchain.remote.tasks;

import java.util.function.Consumer;
import org.vatchain.remote.tasks.Reply.Refusal;

/**
 * An executor that delayed calls cannot mislead. Thread-safe.
 *
 * <p>The bare protocol takes a call to be about whatever its index holds now. A Submit that arrived
 * after its task's Reap would run the task again, and a late Reap would discard the next task's
 * result unread. So each call names its task's serial, and only the current one gets through.
 */
public final class Fence {
  private final TaskExecutor executor;
  private final Consumer<Answer> answers;

  /** For each index, the serial of the last task that it took. Guarded by the executor. */
  private final long[] serials;

  /** Replies and notices both go to {@code answers}, which must not wait. */
  public Fence(int concurrency, TaskExecutor.Runner runner, Consumer<Answer> answers) {
    this.answers = answers;
    serials = new long[concurrency];
    executor =
        new TaskExecutor(
            concurrency,
            runner,
            (index, retrieved) -> answers.accept(new Answer(index, serials[index], retrieved)));
  }

  public int concurrency() {
    return executor.concurrency();
  }

  public void hear(Call call) {
    synchronized (executor) {
      answers.accept(new Answer(call.index(), call.serial(), replyTo(call)));
    }
  }

  private Reply replyTo(Call call) {
    int index = call.index();
    TaskState state = executor.state(index);
    if (index < 0 || index >= serials.length) {
      return Reply.refused(state, Refusal.ILLEGAL_OPERATION);
    }
    boolean begins = call instanceof Call.Submit && state == TaskState.READY;
    if (begins ? call.serial() <= serials[index] : call.serial() != serials[index]) {
      boolean early = call.serial() > serials[index];
      return Reply.refused(state, early ? Refusal.ILLEGAL_OPERATION : Refusal.LATE);
    }
    Reply reply = call.applyTo(executor);
    if (reply.refusal() == null) {
      serials[index] = call.serial();
    }
    return reply;
  }
}
