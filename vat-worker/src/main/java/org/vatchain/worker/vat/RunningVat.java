package org.vatchain.worker.vat;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.store.Track;
import org.vatchain.worker.engine.Cadence;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.StoredHeap;
import org.vatchain.worker.engine.Tariff;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Delivery.Create;
import org.vatchain.worker.protocol.Delivery.Deliver;
import org.vatchain.worker.protocol.Delivery.Notify;
import org.vatchain.worker.protocol.Delivery.Release;
import org.vatchain.worker.protocol.Delivery.Upgrade;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;

/** A vat's current incarnation on its engine, and what each kind of delivery does to it. */
final class RunningVat {

  private final VatId id;
  private final HashedStore store;
  private final VatContext context;
  private final StoredHeap heap;

  /** Both are caches of the store. */
  private @Nullable Incarnation incarnation;

  private volatile @Nullable Engine engine;

  /** Whether this step has started an incarnation, which leaves no heap to go back to. */
  private boolean restarted;

  RunningVat(VatId id, HashedStore store, VatContext context) {
    this.id = id;
    this.store = store;
    this.context = context;
    heap = new StoredHeap(store);
  }

  /** A step is metered by the worker version that it begins under. */
  Crank crank(long step, VatInput input) {
    Tariff tariff;
    if (input.delivery() instanceof Create create) {
      tariff = context.version(create.program().workerVersion()).tariff();
    } else {
      // The kernel never collects a step that follows a failed start.
      tariff = exists() ? version().tariff() : Tariff.FIRST;
    }
    return new Crank(store, context.bundles(), tariff, id, step, input);
  }

  boolean exists() {
    return incarnation != null || store.get(VatKeys.INCARNATION) != null;
  }

  Incarnation incarnation() {
    if (incarnation == null) {
      Bytes stored = store.get(VatKeys.INCARNATION);
      checkState(stored != null, "%s has not been created", id);
      incarnation = Incarnation.CODEC.decode(requireNonNull(stored));
    }
    return incarnation;
  }

  Engine engine() {
    Engine current = engine;
    if (current == null) {
      current = version().engine(id, incarnation().program(), heap, context.bundles());
      engine = current;
    }
    return current;
  }

  boolean isLoaded() {
    Engine current = engine;
    return current != null && current.isLoaded();
  }

  /**
   * Moves to another worker version, at a heap snapshot, so that it never replays this one's work.
   */
  void migrate(String workerVersion, Crank crank) {
    if (heap.extent().journalBytes() > 0) {
      snapshot(crank);
    }
    Incarnation old = incarnation();
    forget();
    set(new Incarnation(old.number(), old.program().on(workerVersion), old.keepsHistory()));
  }

  void stopKeepingHistory() {
    set(new Incarnation(incarnation().number(), incarnation().program(), false));
  }

  /**
   * Runs a delivery that reaches the vat's code, and then the reaping that is due. Before an
   * upgrade, the caller has had the old heap reaped.
   */
  void run(Delivery delivery, Crank crank) {
    int released = 0;
    if (delivery instanceof Deliver deliver) {
      dispatcher(crank).deliver(deliver.message());
    } else if (delivery instanceof Delivery.Pay pay) {
      dispatcher(crank).pay(pay.message());
    } else if (delivery instanceof Notify notify) {
      dispatcher(crank).notify(notify);
    } else if (delivery instanceof Release release) {
      dispatcher(crank).release(release);
      released = release.dropExports().size() + release.retireImports().size();
    } else if (delivery instanceof Create create) {
      checkState(!exists(), "%s was created twice", id);
      crank.clist().addRoot();
      start(
          new Incarnation(0, create.program(), create.keepsHistory()), create.parameters(), crank);
    } else if (delivery instanceof Upgrade upgrade) {
      Incarnation old = incarnation();
      dispatcher(crank).disconnect(upgrade.upgradeMessage(), old.number());
      Incarnation next = new Incarnation(old.number() + 1, upgrade.program(), old.keepsHistory());
      start(next, upgrade.parameters(), crank);
    }
    if (engine().hasHeap() && crank.outcome() instanceof Outcome.Done) {
      reapIfDue(delivery, released, crank);
    }
  }

  /** Ends a step with a heap snapshot if one is due, as it is for a heap that has none yet. */
  void snapshotIfDue(Crank crank) {
    Track extent = heap.extent();
    boolean hasTranscript = extent.journalBytes() > 0;
    if (hasTranscript
        && (extent.checkpoint() == null || schedule().isSnapshotDue(version().cadence(), extent))) {
      snapshot(crank);
    }
  }

  void snapshot(Crank crank) {
    engine().snapshot();
    crank.charge(snapshotComputrons());
    store.set(VatKeys.SCHEDULE, null);
  }

  void beginStep() {
    restarted = false;
    Engine current = engine;
    if (current != null) {
      current.beginStep();
    }
  }

  /** Follows the store back to where the step began, and charges for that. */
  void undoStep(Crank crank) {
    OptionalLong price = restarted ? OptionalLong.empty() : engine().undoStep();
    if (price.isPresent()) {
      incarnation = null;
      crank.charge(price.getAsLong());
    } else {
      forget();
      reload(crank);
    }
  }

  /** Charges for loading the vat again, and makes the next time cheap. */
  private void reload(Crank crank) {
    Schedule schedule = schedule();
    crank.charge(schedule.computrons() + snapshotComputrons());
    if (schedule.isSnapshotDueAfterUndo(version().cadence(), heap.extent())) {
      snapshot(crank);
      store.set(VatKeys.SCHEDULE, Schedule.CODEC.encode(schedule.withNothingToReplay()));
    }
  }

  /** Drops the transcript so far, which only a step that will end with a snapshot may do. */
  void discardTranscript() {
    heap.discard();
    store.set(
        VatKeys.SCHEDULE,
        engine().hasHeap() ? Schedule.CODEC.encode(schedule().withNothingToReplay()) : null);
  }

  /** From another thread, this also aborts a running delivery. */
  void unloadEngine() {
    Engine current = engine;
    if (current != null) {
      current.unload();
    }
  }

  /** Drops all that was read from the store, which has gone back. */
  void forget() {
    unloadEngine();
    engine = null;
    incarnation = null;
  }

  Dispatcher dispatcher(Crank crank) {
    return new Dispatcher(engine(), crank);
  }

  private void start(Incarnation next, CapData parameters, Crank crank) {
    restarted = true;
    forget();
    heap.discard();
    set(next);
    dispatcher(crank).start(parameters);
    if (crank.outcome() instanceof Outcome.Ended && next.number() > 0) {
      throw new VatFault("the new code exited as it started");
    }
  }

  private void set(Incarnation next) {
    store.set(VatKeys.INCARNATION, Incarnation.CODEC.encode(next));
    incarnation = next;
  }

  private void reapIfDue(Delivery delivery, int released, Crank crank) {
    Cadence cadence = version().cadence();
    Schedule schedule = schedule().after(released, crank.meter().computrons());
    if (delivery instanceof Delivery.Reap
        || schedule.isReapDue(cadence)
        || schedule.isSnapshotDue(cadence, heap.extent())) {
      long before = crank.meter().computrons();
      dispatcher(crank).reap();
      schedule = schedule.afterReap(crank.meter().computrons() - before);
    }
    store.set(VatKeys.SCHEDULE, Schedule.CODEC.encode(schedule));
  }

  private WorkerVersion version() {
    return context.version(incarnation().program().workerVersion());
  }

  /** A snapshot's cost follows the heap's size. */
  private long snapshotComputrons() {
    return heap.extent().checkpointBytes() / version().tariff().snapshotBytesPerComputron();
  }

  private Schedule schedule() {
    Bytes stored = store.get(VatKeys.SCHEDULE);
    return stored == null ? Schedule.FRESH : Schedule.CODEC.decode(stored);
  }
}
