package org.vatchain.remote.link;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.StepCursor;
import org.vatchain.remote.tasks.TaskClient;
import org.vatchain.remote.tasks.TaskClient.Ticket;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/**
 * A vat's runtime on a worker. A step is a task that depends on the step before, so a whole window
 * runs there without a word from the node, and each output comes back unasked.
 *
 * <p>Inputs are kept until they are committed. When the worker has restarted, the next call that
 * waits opens the vat again, submits them again, and checks that each step which was collected
 * before has the same hash now.
 *
 * <p>One thread at a time may use it, but any may close it.
 */
final class RemoteVat implements StoredVat {
  /** How often a worker is asked how far it has got with the step that a block waits for. */
  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(25);

  private static final class Uncommitted {
    final VatInput input;

    /** Its task in the current session, once it has been sent. */
    @Nullable Ticket ticket;

    /** What the caller was told. */
    @Nullable Hash hash;

    Uncommitted(VatInput input) {
      this.input = input;
    }
  }

  private final WorkerLink link;
  private final Request.Handle handle;
  private final boolean ahead;
  private final Runnable onClose;
  private final StepCursor submitted = new StepCursor("submitted");
  private final StepCursor collected = new StepCursor("collected");
  private final AtomicBoolean closed = new AtomicBoolean();

  /** The steps after {@link #committed}. */
  private final List<Uncommitted> steps = new ArrayList<>();

  /** The session in which the vat was last opened. */
  private volatile TaskClient session;

  /** What the worker last said that it holds. */
  private Extent extent;

  private long committed;
  private long retired;
  private long reverts;

  /** The last step that this session has been sent. */
  private long sent;

  RemoteVat(WorkerLink link, Request.Handle handle, boolean ahead, Runnable onClose) {
    this.link = link;
    this.handle = handle;
    this.ahead = ahead;
    this.onClose = onClose;
    Map.Entry<TaskClient, Extent> opened =
        link.persist(
            this::isOpen, current -> Map.entry(current, ask(current, new Request.Open(handle))));
    session = opened.getKey();
    extent = opened.getValue();
    committed = extent.committed();
    retired = extent.retired();
    sent = committed;
  }

  /** Only a replayed step waits for the worker, to compare the inputs. The kernel replays none. */
  @Override
  public void submitInput(long step, VatInput input) {
    submitted.checkNext(step, retired, committed + 1);
    if (step <= committed) {
      VatInput original = recall(step).get(0).input();
      checkState(
          original.equals(input),
          "step %s was replayed with %s, but its input was %s",
          step,
          input,
          original);
    } else {
      steps.add(new Uncommitted(input));
      if (ahead) {
        sendUpTo(step);
      }
    }
    submitted.moveTo(step);
  }

  @Override
  public Collected<VatOutput> collectOutput(long step) {
    return collectWithin(step, Long.MAX_VALUE, false).orElseThrow();
  }

  @Override
  public Optional<Collected<VatOutput>> collectWithin(
      long step, long computronsMax, boolean mayRunLong) {
    collected.checkNext(step, retired, lastKnown());
    checkState(step <= lastKnown(), "step %s was collected, but never submitted", step);
    Optional<Collected<VatOutput>> within =
        (step <= committed ? Optional.of(saved(step)) : whileOpen(() -> await(step, computronsMax)))
            .filter(ran -> ran.output().computrons() <= computronsMax);
    if (within.isPresent()) {
      collected.moveTo(step);
    }
    return within;
  }

  @Override
  public void commit(long step, Hash hash) {
    checkState(
        step <= Math.max(collected.last(), committed),
        "cannot commit step %s, which this runtime has not given",
        step);
    if (step != extent.committed() || !hash.equals(extent.committedHash())) {
      commitThere(step, hash);
    }
  }

  /** It goes with the next commit. */
  @Override
  public void retire(long upToStep) {
    checkState(upToStep <= committed, "step %s was retired uncommitted", upToStep);
    retired = Math.max(retired, upToStep);
  }

  @Override
  public void revert(long backToStep) {
    checkState(
        backToStep >= retired, "cannot revert to step %s: step %s is retired", backToStep, retired);
    if (backToStep > committed && backToStep <= lastKnown()) {
      commitThere(backToStep, whileOpen(() -> run(backToStep)).hash());
    }
    // A runtime that has done nothing, and is at that step, need not trouble the worker.
    boolean moves = backToStep != committed || sent > committed;
    steps.clear();
    committed = backToStep;
    sent = backToStep;
    submitted.moveTo(backToStep);
    collected.moveTo(backToStep);
    if (moves) {
      reverts++;
      extent = whileOpen(() -> ask(session, new Request.Revert(handle, reverts, backToStep)));
    }
  }

  @Override
  public Extent extent() {
    return extent;
  }

  @Override
  public List<Saved> recall(long first) {
    Request request = new Request.Recall(handle, first);
    return whileOpen(() -> link.resultOf(tell(request), Result.Recalled.class, this::isOpen))
        .steps();
  }

  @Override
  public void warm() {
    if (ahead) {
      tell(new Request.Warm(handle));
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      tell(new Request.Close(handle));
      onClose.run();
    }
  }

  private void commitThere(long step, Hash hash) {
    Extent held = whileOpen(() -> ask(session, new Request.Commit(handle, step, hash, retired)));
    // A worker that is short of memory commits later steps too, which a restart takes back.
    extent =
        step < committed
            ? new Extent(
                held.retired(), held.retiredHash(), extent.committed(), extent.committedHash())
            : new Extent(held.retired(), held.retiredHash(), step, hash);
    if (step > committed) {
      steps.subList(0, (int) (step - committed)).clear();
      committed = step;
    }
  }

  private Collected<VatOutput> saved(long step) {
    Saved saved = recall(step).get(0);
    return new Collected<>(saved.output(), saved.hash(), saved.sizes(), Span.NONE);
  }

  /** Gives up once the step has cost more than {@code computronsMax}. */
  private Optional<Collected<VatOutput>> await(long step, long computronsMax) {
    sendUpTo(step);
    while (!link.endsWithin(requireNonNull(uncommitted(step).ticket), PROGRESS_INTERVAL)) {
      Ticket asked = tell(new Request.Progress(handle, step));
      if (link.resultOf(asked, Result.Reached.class, this::isOpen).computrons() > computronsMax) {
        return Optional.empty();
      }
    }
    return Optional.of(run(step).collected());
  }

  private Result.Ran run(long step) {
    sendUpTo(step);
    Uncommitted pending = uncommitted(step);
    Result.Ran ran = link.resultOf(requireNonNull(pending.ticket), Result.Ran.class, this::isOpen);
    if (pending.hash != null) {
      checkUnchanged(step, pending.hash, ran.hash());
    }
    pending.hash = ran.hash();
    return ran;
  }

  private void sendUpTo(long last) {
    for (; sent < last; sent++) {
      Uncommitted next = uncommitted(sent + 1);
      List<Ticket> after =
          sent == committed ? List.of() : List.of(requireNonNull(uncommitted(sent).ticket));
      Request step = new Request.Step(handle, reverts, sent + 1, next.input);
      next.ticket = session.submit(Request.CODEC.encode(step), after);
    }
  }

  /** Does {@code work} once the vat is open in the current session, however often that changes. */
  private <T> T whileOpen(Supplier<T> work) {
    return link.persist(
        this::isOpen,
        current -> {
          checkState(isOpen(), "this runtime is closed");
          if (current != session) {
            reopen(current);
          }
          return work.get();
        });
  }

  /** The worker may be ahead, by a commit whose answer was lost, so it is first put back. */
  private void reopen(TaskClient current) {
    Extent held =
        ask(current, new Request.Open(handle), new Request.Revert(handle, reverts, committed));
    if (extent.committed() == committed) {
      checkUnchanged(committed, extent.committedHash(), held.committedHash());
    }
    session = current;
    sent = committed;
    if (ahead) {
      sendUpTo(lastKnown());
    }
    for (long step = committed + 1; step <= lastKnown(); step++) {
      if (uncommitted(step).hash != null) {
        run(step);
      }
    }
  }

  private void checkUnchanged(long step, Hash before, Hash now) {
    if (!before.equals(now)) {
      throw link.fault(
          "since it restarted, step %s of %s has the hash %s, not %s"
              .formatted(step, handle.vat(), now, before));
    }
  }

  private Extent ask(TaskClient current, Request... chain) {
    return link.ask(current, List.of(chain), Result.Holds.class, this::isOpen).extent();
  }

  @CanIgnoreReturnValue
  private Ticket tell(Request request) {
    return session.submit(Request.CODEC.encode(request), List.of());
  }

  private Uncommitted uncommitted(long step) {
    return steps.get((int) (step - committed - 1));
  }

  private boolean isOpen() {
    return !closed.get();
  }

  private long lastKnown() {
    return committed + steps.size();
  }
}
