package org.vatchain.cdp;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Work that is offered to an executor, and that whoever needs its result does if no thread has
 * begun it. So it works with any executor: a pool, a simulator's, or one that runs nothing.
 *
 * @param <T> the result
 */
public final class Task<T> {
  private final FutureTask<T> future;
  private volatile boolean abandoned;

  private Task(Supplier<T> work) {
    future =
        new FutureTask<>(
            () -> {
              checkState(!abandoned, "the task was abandoned");
              return work.get();
            });
  }

  public static <T> Task<T> offer(Executor executor, Supplier<T> work) {
    Task<T> task = new Task<>(work);
    executor.execute(task.future);
    return task;
  }

  /** Returns the result, or throws what the work threw. */
  @CanIgnoreReturnValue
  public T join() {
    future.run();
    try {
      return requireNonNull(Uninterruptibles.getUninterruptibly(future));
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  /** Returns once the work has ended or will never begin. */
  public void abandon() {
    abandoned = true;
    try {
      join();
    } catch (RuntimeException ignored) {
      // Nobody wants the result, so a failure no longer matters.
    }
  }
}
