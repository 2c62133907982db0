package org.vatchain.remote.tasks;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/**
 * What an operation answers.
 *
 * @param state of the index, after the operation
 * @param refusal why the operation changed nothing, unless it succeeded
 * @param result of the task, when it is retrieved or announced
 */
public record Reply(TaskState state, @Nullable Refusal refusal, @Nullable Bytes result) {
  /** The protocol's errors. */
  public enum Refusal {
    /** The caller broke the order of Submit, Retrieve and Reap. */
    ILLEGAL_OPERATION,
    /** The task has no result yet. */
    IN_PROGRESS,
    /** A dependency has not been submitted. */
    NOT_READY,
    /** An unfinished task depends on the result. */
    IN_USE,
    /** The call is about a task that the index no longer holds. Only a {@link Fence} says this. */
    LATE
  }

  static Reply success(TaskState state) {
    return new Reply(state, null, null);
  }

  static Reply refused(TaskState state, Refusal refusal) {
    return new Reply(state, refusal, null);
  }
}
