package org.vatchain.remote.link;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run a worker's steps. When one step starts the next, the same thread takes it,
 * for a short turn: the vat stays in that core's cache, and no other thread has to be woken.
 */
final class Cores implements Executor {
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** What a thread is to run after its current task. */
  private static final class Turn {
    final long startNanos = System.nanoTime();
    @Nullable Runnable next;
  }

  private static final ThreadLocal<@Nullable Turn> TURN = new ThreadLocal<>();

  private final Executor threads;

  Cores(Executor threads) {
    this.threads = threads;
  }

  @Override
  public void execute(Runnable task) {
    Turn turn = TURN.get();
    if (turn != null && turn.next == null && System.nanoTime() - turn.startNanos < TURN_NANOS) {
      turn.next = task;
    } else {
      threads.execute(() -> takeTurn(task));
    }
  }

  private static void takeTurn(Runnable first) {
    Turn turn = new Turn();
    TURN.set(turn);
    try {
      for (Runnable task = first; task != null; task = turn.next) {
        turn.next = null;
        task.run();
      }
    } finally {
      TURN.remove();
    }
  }
}
