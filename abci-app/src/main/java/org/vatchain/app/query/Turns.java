package org.vatchain.app.query;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.vatchain.app.net.Busy;

/**
 * Says how many queries work at once, over all listeners, so that blocks keep memory and cores.
 * Work that waits holds one of its listener's threads, which bounds the waiting.
 */
final class Turns {
  /** A request or an answer above this size takes many times as much to parse or to print. */
  private static final int SMALL_BYTES_MAX = 256 << 10;

  /** A listener's threads, besides those for {@link ReadTurns}. */
  static final int THREADS = 8;

  /** Half of them, so that the rest go on with ordinary work. */
  private static final int LARGE_IN_LINE_MAX = THREADS / 2;

  private static final int FETCHES_MAX = 2;

  /** Ordinary work has found that it is large, and must start again. */
  static final class Outgrown extends RuntimeException {
    private static final long serialVersionUID = 1;

    Outgrown() {
      super(null, null, false, false);
    }
  }

  private final Semaphore ordinary =
      new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors() / 2), true);
  private final Semaphore fetches = new Semaphore(FETCHES_MAX, true);
  private final Semaphore largeLine = new Semaphore(LARGE_IN_LINE_MAX);
  private final ReentrantLock large = new ReentrantLock(true);

  /** Runs work on the state, and again as large work if it throws {@link Outgrown}. */
  <T> T ordinary(Supplier<T> work) {
    try {
      return isLarge() ? work.get() : holding(ordinary, work);
    } catch (Outgrown e) {
      return large(work);
    }
  }

  /** Runs work that fetches blocks or transactions, whose size only the answer tells. */
  <T> T fetching(Supplier<T> work) {
    return holding(fetches, work);
  }

  <T> T largeIfOver(long bytes, Supplier<T> work) {
    return bytes > SMALL_BYTES_MAX && !isLarge() ? large(work) : work.get();
  }

  /** Whether this thread is the one that may do large work. */
  boolean isLarge() {
    return large.isHeldByCurrentThread();
  }

  private <T> T large(Supplier<T> work) {
    if (!largeLine.tryAcquire()) {
      throw Busy.with("large requests").asRuntimeException();
    }
    large.lock();
    try {
      return work.get();
    } finally {
      large.unlock();
      largeLine.release();
    }
  }

  private static <T> T holding(Semaphore turns, Supplier<T> work) {
    turns.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      turns.release();
    }
  }
}
