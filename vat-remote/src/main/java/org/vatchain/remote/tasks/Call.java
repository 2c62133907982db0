package org.vatchain.remote.tasks;

import org.vatchain.cdp.codec.Tag;

/** An operation on its way to an executor. */
public sealed interface Call {
  int index();

  /** Tells the task from others that use the same index, before or after it. Counts from 1. */
  long serial();

  Reply applyTo(TaskExecutor executor);

  /** Starts a task. */
  @Tag(1)
  record Submit(int index, long serial, Submission submission) implements Call {
    @Override
    public Reply applyTo(TaskExecutor executor) {
      return executor.submit(index, submission);
    }
  }

  /** Reads its result. */
  @Tag(2)
  record Retrieve(int index, long serial) implements Call {
    @Override
    public Reply applyTo(TaskExecutor executor) {
      return executor.retrieve(index);
    }
  }

  /** Frees its index. */
  @Tag(3)
  record Reap(int index, long serial) implements Call {
    @Override
    public Reply applyTo(TaskExecutor executor) {
      return executor.reap(index);
    }
  }
}
