package org.vatchain.cdp.runtime;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.StepCursor;
import org.vatchain.cdp.StepMemory;
import org.vatchain.cdp.StepProgress;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.store.SavedStep;

/**
 * A CDP that runs in this process.
 *
 * <p>Submitted steps run ahead on an executor. A collector that finds its step not begun runs it
 * itself, so the step that the caller waits for never queues behind work done ahead, and with an
 * executor that runs nothing every step runs exactly when it is collected.
 *
 * <p>Steps stay in memory until they are committed, within a {@link MemoryBudget}. When that has no
 * room, steps are committed as they are collected. The caller cannot tell this from a commit of its
 * own that a crash made it forget.
 *
 * @param <I> the input of a step
 * @param <O> the output of a step
 */
public final class LocalCdp<I, O> implements Cdp<I, O> {
  /** Runs nothing ahead. */
  public static final Executor ON_DEMAND = task -> {};

  /** After this much work ahead, other CDPs get the thread. */
  private static final long TURN_COMPUTRONS = 1_000_000;

  /** Less than this is not worth a sync of its own. */
  private static final long EARLY_COMMIT_BYTES_MIN = 64 << 10;

  /** How long a collector waits for another thread to begin a step, before it does so itself. */
  private static final Duration HANDOVER_PATIENCE = Duration.ofMillis(100);

  /** An executor that misses this many in a row is asked no more. */
  private static final int MISSED_HANDOVERS_MAX = 2;

  private final HashedStore store;
  private final Machine<I, O> machine;
  private final Executor ahead;

  private final MemoryBudget.Share memory;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition stepEnded = lock.newCondition();

  /** The inputs of the steps after {@link #executed} that have not begun. */
  private final Deque<I> waiting = new ArrayDeque<>();

  /** The outputs of the last steps up to {@link #executed}, until they are collected. */
  private final Deque<Collected<O>> ready = new ArrayDeque<>();

  private final StepCursor submitted = new StepCursor("submitted");
  private final StepCursor collected = new StepCursor("collected");
  private final AtomicBoolean closed = new AtomicBoolean();
  private long executed;
  private long retired;

  /** The least that the step after {@link #executed} will cost. */
  private long progress;

  private boolean hasRunLong;
  private int missedHandovers;
  private boolean running;
  private boolean scheduled;
  private @Nullable Throwable failure;

  /** Takes over the store, and closes it when closed. */
  public LocalCdp(HashedStore store, Machine<I, O> machine, Executor ahead, MemoryBudget budget) {
    memory = budget.new Share(store::uncommittedBytes);
    this.store = store;
    this.machine = machine;
    this.ahead = ahead;
    executed = store.committedStep();
    retired = store.retiredStep();
  }

  @Override
  public void submitInput(long step, I input) {
    lock.lock();
    try {
      checkAlive();
      submitted.checkNext(step, retired, executed + 1);
      if (step <= executed) {
        checkReplay(step, input);
      } else {
        waiting.add(input);
        schedule();
      }
      submitted.moveTo(step);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public Collected<O> collectOutput(long step) {
    Collected<O> output;
    long upToRetired;
    lock.lock();
    try {
      checkCollectable(step);
      while (step > executed) {
        checkAlive();
        memory.want(step);
        if (running) {
          stepEnded.awaitUninterruptibly();
        } else {
          runNextStep();
        }
      }
      schedule();
      collected.moveTo(step);
      output = takeOutput(step);
      upToRetired = retired;
    } finally {
      lock.unlock();
    }
    if (!memory.hasRoom() && store.uncommittedBytesUpTo(step) >= EARLY_COMMIT_BYTES_MIN) {
      writeOrFail(() -> store.commit(step, upToRetired));
    }
    return output;
  }

  /**
   * Collects the next step if it costs at most {@code costMax}. Otherwise it stays uncollected, and
   * this returns as soon as that is certain. The answer does not depend on how far the step had
   * got.
   *
   * @param aside begins the step if it is likely to be long, since a collector that runs it cannot
   *     leave
   */
  public Optional<Collected<O>> collectWithin(
      long step, long costMax, boolean mayRunLong, Executor aside) {
    lock.lock();
    try {
      checkCollectable(step);
      while (step > executed && !(step == executed + 1 && progress > costMax)) {
        checkAlive();
        memory.want(step);
        if (running) {
          stepEnded.awaitUninterruptibly();
        } else if (!((mayRunLong || hasRunLong) && handOver(aside))) {
          runNextStep();
        }
      }
      if (step > executed || machine.cost(peekOutput(step).output()) > costMax) {
        hasRunLong = true;
        schedule();
        return Optional.empty();
      }
    } finally {
      lock.unlock();
    }
    return Optional.of(collectOutput(step));
  }

  /** The least that a step will cost, as far as is known now. */
  public long progress(long step) {
    lock.lock();
    try {
      return step == executed + 1 ? progress : 0;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void commit(long step, Hash hash) {
    long upToRetired;
    lock.lock();
    try {
      checkAlive();
      long lastCollected = Math.max(collected.last(), store.committedStep());
      checkState(
          step <= lastCollected, "cannot commit step %s, which this runtime has not given", step);
      upToRetired = retired;
    } finally {
      lock.unlock();
    }
    Hash held = store.headAt(step).hash();
    checkState(held.equals(hash), "step %s has hash %s in %s, not %s", step, held, store, hash);
    writeOrFail(() -> store.commit(step, upToRetired));
  }

  @Override
  public void retire(long upToStep) {
    checkState(upToStep <= store.committedStep(), "step %s was retired uncommitted", upToStep);
    lock.lock();
    try {
      retired = Math.max(retired, upToStep);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void revert(long backToStep) {
    lock.lock();
    try {
      awaitIdle();
      checkRevertible(backToStep);
      waiting.clear();
      ready.clear();
      machine.reset();
      executed = backToStep;
      progress = 0;
      memory.want(backToStep);
      submitted.moveTo(backToStep);
      collected.moveTo(backToStep);
      writeOrFail(() -> store.revert(backToStep));
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    lock.lock();
    try {
      fail(new IllegalStateException("this runtime is closed"));
      machine.abort();
      awaitIdle();
      machine.reset();
    } finally {
      lock.unlock();
      try {
        store.close();
      } finally {
        memory.recount();
      }
    }
  }

  /** Throws what {@link #revert} would, and changes nothing. */
  public void checkRevertible(long backToStep) {
    lock.lock();
    try {
      checkAlive();
      checkState(
          backToStep >= retired,
          "cannot revert to step %s: step %s is retired",
          backToStep,
          retired);
      store.headAt(backToStep);
    } finally {
      lock.unlock();
    }
  }

  /** Runs {@code chore} between steps, unless one is running or this runtime has ended. */
  public void tryBetweenSteps(Runnable chore) {
    lock.lock();
    try {
      if (!running && failure == null) {
        exclusively(chore);
        schedule();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Gives {@code work} the machine, to begin the next step. Its failure ends this runtime. */
  public <T> T betweenSteps(Supplier<T> work) {
    List<T> result = new ArrayList<>(1);
    lock.lock();
    try {
      awaitIdle();
      checkAlive();
      exclusively(() -> result.add(work.get()));
      checkAlive();
      return result.get(0);
    } finally {
      lock.unlock();
    }
  }

  private void checkCollectable(long step) {
    checkAlive();
    long lastKnown = Math.max(executed, submitted.last());
    collected.checkNext(step, retired, lastKnown);
    checkState(step <= lastKnown, "step %s was collected, but never submitted", step);
  }

  private void checkReplay(long step, I input) {
    Bytes original = store.saved(step).input();
    if (!original.equals(machine.inputCodec().encode(input))) {
      throw new IllegalStateException(
          "step "
              + step
              + " was replayed with "
              + input
              + ", but its input was "
              + machine.inputCodec().decode(original));
    }
  }

  private void checkAlive() {
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
    }
  }

  private Collected<O> takeOutput(long step) {
    Collected<O> output = peekOutput(step);
    if (step > executed - ready.size()) {
      ready.remove();
    }
    return output;
  }

  private Collected<O> peekOutput(long step) {
    while (!ready.isEmpty() && executed - ready.size() + 1 < step) {
      ready.remove();
    }
    if (step > executed - ready.size()) {
      return ready.element();
    }
    SavedStep saved = store.saved(step);
    O output = machine.outputCodec().decode(saved.output());
    return new Collected<>(output, saved.hash(), store.headAt(step).sizes(), Span.NONE);
  }

  /** Says whether another thread has begun the next step. An executor may never run its task. */
  private boolean handOver(Executor aside) {
    if (aside == ON_DEMAND || missedHandovers == MISSED_HANDOVERS_MAX) {
      return false;
    }
    long before = executed;
    BooleanSupplier untouched = () -> !running && executed == before && failure == null;
    aside.execute(
        () -> {
          lock.lock();
          try {
            if (untouched.getAsBoolean() && !waiting.isEmpty()) {
              runNextStep();
              schedule();
            }
          } finally {
            lock.unlock();
          }
        });
    boolean heard = Uninterruptibles.awaitUninterruptibly(stepEnded, HANDOVER_PATIENCE);
    boolean begun = !untouched.getAsBoolean();
    missedHandovers = begun || heard ? 0 : missedHandovers + 1;
    return begun;
  }

  private void noteProgress(long cost) {
    lock.lock();
    try {
      progress = cost;
      stepEnded.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private void schedule() {
    if (!scheduled && !running && !waiting.isEmpty() && failure == null) {
      scheduled = true;
      offerTurn();
    }
  }

  private void offerTurn() {
    ahead.execute(this::runAhead);
  }

  private void runAhead() {
    lock.lock();
    try {
      long spent = 0;
      while (spent < TURN_COMPUTRONS && !running && !waiting.isEmpty() && failure == null) {
        if (!memory.mayBeginAheadOr(this::offerTurn)) {
          return;
        }
        spent += runNextStep();
      }
      scheduled = false;
      schedule();
    } finally {
      lock.unlock();
    }
  }

  /** Returns the step's cost. */
  @CanIgnoreReturnValue
  private long runNextStep() {
    long step = executed + 1;
    I input = waiting.remove();
    List<Collected<O>> result = new ArrayList<>(1);
    exclusively(
        () -> {
          try {
            StepMemory.track(
                bytes -> memory.claim(step, bytes),
                () -> StepProgress.track(this::noteProgress, () -> result.add(run(step, input))));
          } finally {
            memory.endStep();
          }
        });
    if (result.isEmpty()) {
      return 0;
    }
    long cost = machine.cost(result.get(0).output());
    if (cost < progress) {
      fail(new IllegalStateException("step " + step + " cost less than it had reported"));
      return 0;
    }
    ready.addAll(result);
    executed = step;
    progress = 0;
    return cost;
  }

  private Collected<O> run(long step, I input) {
    long start = Span.nowMicros();
    O output = machine.step(step, input);
    Bytes encodedInput = machine.inputCodec().encode(input);
    SavedStep saved = store.finishStep(encodedInput, machine.outputCodec().encode(output));
    return new Collected<>(output, saved.hash(), store.head().sizes(), Span.since(start));
  }

  /** Gives {@code work} the machine, and lets go of the lock meanwhile. */
  private void exclusively(Runnable work) {
    running = true;
    lock.unlock();
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      fail(e);
    } finally {
      lock.lock();
      running = false;
      stepEnded.signalAll();
    }
  }

  private void awaitIdle() {
    while (running) {
      memory.want(executed + 1);
      stepEnded.awaitUninterruptibly();
    }
  }

  /** A store is never used again after a failed write, whose effect is unknown. */
  private void writeOrFail(Runnable write) {
    try {
      write.run();
    } catch (RuntimeException | Error e) {
      fail(e);
      throw e;
    }
    memory.recount();
  }

  private void fail(Throwable cause) {
    lock.lock();
    try {
      failure = failure == null ? cause : failure;
    } finally {
      lock.unlock();
    }
  }
}
