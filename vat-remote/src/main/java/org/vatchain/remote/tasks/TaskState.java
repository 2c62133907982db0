package org.vatchain.remote.tasks;

/** Where one index of an executor stands. */
public enum TaskState {
  /** Free for a task. */
  READY,
  /** Its task is running, or is waiting for those that it depends on. */
  EXECUTING,
  /** It has a result, which an unfinished task depends on. */
  CONSUMING,
  /** It has a result, and may be reaped. */
  COMPLETED
}
