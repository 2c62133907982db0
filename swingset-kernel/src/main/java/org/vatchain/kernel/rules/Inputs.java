package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNullElseGet;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.state.KernelObject;
import org.vatchain.kernel.state.KernelPromise;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Payable;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.Submitted;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.VatId;

/** The vats' input queues, and the windows through which deliveries are submitted ahead. */
public final class Inputs {
  /** Starting a vat evaluates its whole bundle, so it may cost this many ordinary deliveries. */
  private static final int START_FACTOR = 10;

  /** A block waits for a whole replay, so it is bounded too. */
  private static final int REPLAY_FACTOR = 50;

  /** The timer is critical, so neither a low limit nor a handler's huge answer may fault it. */
  private static final long TIMER_COMPUTRONS_MAX = 100_000_000_000L;

  private static final int OBJECTS_PER_RELEASE_MAX = 500;

  /** While both wait, an ordinary delivery enters the window after this many urgent ones. */
  private static final int URGENT_STREAK_MAX = 3;

  /** Holds a place in the queue. What to release is decided on entering the window. */
  private static final Delivery RELEASE_TO_COME =
      new Delivery.Release(0, List.of(), List.of(), List.of());

  private final KernelState state;
  private final Ledger ledger;
  private final References references;
  private final VatPort port;
  private final Set<VatId> touched = new LinkedHashSet<>();

  Inputs(KernelState state, Ledger ledger, References references, VatPort port) {
    this.state = state;
    this.ledger = ledger;
    this.references = references;
    this.port = port;
  }

  public void add(VatState vat, Delivery delivery, @Nullable PromiseRef answer, boolean urgent) {
    Queued queued = new Queued(state.readyAt.get(), delivery, answer);
    queued.forEachReference(references::retain);
    // Nothing may overtake a vat's creation.
    (urgent && hasStarted(vat) ? vat.urgent : vat.queue).add(queued);
    state.backlog.add(1);
    touch(vat);
  }

  /** Releases a delivery that has left its vat's window or queues. */
  void dispose(Queued queued) {
    queued.forEachReference(references::release);
    state.backlog.add(-1);
  }

  /** Notes that a vat's queues have changed. */
  void touch(VatState vat) {
    touched.add(vat.id);
    ledger.changed(vat.id);
  }

  /**
   * Fills the windows of the vats that were touched, and returns those vats. No output may be half
   * routed, so that a release's counts and stamp agree.
   */
  Set<VatState> fillWindows(Promises promises) {
    Set<VatState> vats = new LinkedHashSet<>();
    // Filling one window may release an object, and so give another vat something to do.
    for (queueReleases(); !touched.isEmpty(); queueReleases()) {
      List<VatId> due = List.copyOf(touched);
      touched.clear();
      for (VatId id : due) {
        VatState vat = state.vat(id);
        vats.add(vat);
        if (vat.isAlive()) {
          fill(vat, promises);
        }
      }
    }
    return vats;
  }

  /** Makes sure that the vat's worker has its whole window, which a restart would have lost. */
  void resume(VatState vat) {
    if (port.isOpen(vat.id)) {
      return;
    }
    long collected = vat.collectedStep.get();
    long routed = vat.routedStep.get();
    port.open(vat.id, collected, vat.hash.get());
    for (long step = collected + 1; step <= routed + vat.window.size(); step++) {
      port.submit(vat.id, step, vat.window.get(step - routed - 1).input());
    }
  }

  /** Leaves the touched vats for the next block to fill, when this one ends in mid-output. */
  void postponeFilling() {
    queueReleases();
    touched.forEach(id -> state.busy.put(id, true));
  }

  private void queueReleases() {
    references.takeSuspectingVats().forEach(id -> queueRelease(state.vat(id)));
  }

  private void fill(VatState vat, Promises promises) {
    KernelParams params = state.params.require();
    while (vat.window.size() < params.windowSize()
        && vat.inputCount() > vat.window.size()
        && !awaitsRepublishing(vat)) {
      Queued queued = requireNonNullElseGet(migration(vat), () -> retarget(vat, takeNext(vat)));
      if (queued.delivery() instanceof Delivery.Release) {
        queued = new Queued(queued.readyAt(), composeRelease(vat), null);
        if (queued.delivery().equals(RELEASE_TO_COME)) {
          dispose(queued);
          continue;
        }
      } else if (queued.delivery() instanceof Delivery.Pay paid && !isPayable(vat, paid.method())) {
        promises.reject(
            queued.result(),
            "the method "
                + Excerpt.quote(paid.method())
                + " takes no coins: the vat must publish it with the option payable");
        dispose(queued);
        continue;
      }
      Submitted submitted =
          new Submitted(queued, state.timeMillis.get(), limit(vat, queued.delivery()));
      resume(vat);
      vat.window.add(submitted);
      port.submit(vat.id, vat.routedStep.get() + vat.window.size(), submitted.input());
    }
  }

  private boolean isPayable(VatState vat, String method) {
    Payable payable = state.payable.get(vat.info.require().name());
    return payable != null && payable.methods().contains(method);
  }

  private static boolean hasStarted(VatState vat) {
    return vat.routedStep.get() + vat.window.size() > 0;
  }

  private @Nullable Queued migration(VatState vat) {
    Delivery step =
        vat.version.get() < Migrations.VERSION && hasStarted(vat)
            ? Migrations.migrateVat(vat)
            : null;
    if (step == null) {
      return null;
    }
    state.backlog.add(1);
    return new Queued(state.now.get(), step, null);
  }

  private long limit(VatState vat, Delivery delivery) {
    if (vat.id.equals(Alarm.TIMER_VAT)) {
      return TIMER_COMPUTRONS_MAX;
    }
    boolean starts = delivery instanceof Delivery.Create || delivery instanceof Delivery.Upgrade;
    int factor = delivery instanceof Delivery.Replay ? REPLAY_FACTOR : starts ? START_FACTOR : 1;
    return state.params.require().deliveryComputronsMax() * factor;
  }

  /**
   * An upgrade may publish another object, so what is behind it cannot be final until it is over.
   */
  private boolean awaitsRepublishing(VatState vat) {
    return !vat.window.isEmpty()
        && vat.window.get(vat.window.size() - 1).queued().delivery() instanceof Delivery.Upgrade
        && state.publishedBy(vat) != null;
  }

  /** A transaction calls a vat by name, so its call goes to whatever the vat publishes by now. */
  private Queued retarget(VatState vat, Queued queued) {
    Message call = queued.delivery().message();
    if (call != null && isFromTransaction(call)) {
      ObjectRef published = state.publishedBy(vat);
      if (published != null && !published.equals(call.target())) {
        references.retain(published);
        references.release(call.target());
        Message moved = new Message(published, call.methargs(), call.result());
        return new Queued(
            queued.readyAt(),
            queued.delivery() instanceof Delivery.Pay paid
                ? new Delivery.Pay(moved, paid.method())
                : new Delivery.Deliver(moved, true),
            null);
      }
    }
    return queued;
  }

  boolean isFromTransaction(Message message) {
    KernelPromise.Watch watch =
        message.result() == null ? null : state.promises.require(message.result()).watch();
    return watch != null && watch.audience() == KernelPromise.Audience.CHAIN;
  }

  private static Queued takeNext(VatState vat) {
    if (!vat.urgent.isEmpty()
        && (vat.queue.isEmpty() || vat.urgentStreak.get() < URGENT_STREAK_MAX)) {
      vat.urgentStreak.add(1);
      return vat.urgent.remove();
    }
    vat.urgentStreak.set(0);
    return vat.queue.remove();
  }

  private void queueRelease(VatState vat) {
    if (vat.isAlive() && vat.releaseQueued.get() == null) {
      vat.releaseQueued.set(true);
      add(vat, RELEASE_TO_COME, null, false);
    }
  }

  /** Reads the counts now. Returns {@link #RELEASE_TO_COME} if no suspect is garbage after all. */
  private Delivery composeRelease(VatState vat) {
    List<ObjectRef> drops = new ArrayList<>();
    List<ObjectRef> retirements = new ArrayList<>();
    List<ObjectRef> deadImports = new ArrayList<>();
    List<ObjectRef> suspects = vat.suspects.firstKeys(OBJECTS_PER_RELEASE_MAX);
    for (ObjectRef object : suspects) {
      ledger.charge(Ledger.COMPUTRONS_PER_ITEM);
      vat.suspects.remove(object);
      KernelObject entry = state.objects.get(object);
      if (entry == null || entry.count() > 0) {
        continue;
      }
      if (vat.id.equals(entry.owner())) {
        if (!entry.dropped()) {
          drops.add(object);
        }
        if (entry.importers().isEmpty()) {
          retirements.add(object);
        }
      } else if (entry.owner() == null && entry.importers().contains(vat.id)) {
        deadImports.add(object);
      }
    }
    vat.releaseQueued.set(null);
    if (suspects.size() == OBJECTS_PER_RELEASE_MAX) {
      queueRelease(vat);
    }
    return drops.isEmpty() && retirements.isEmpty() && deadImports.isEmpty()
        ? RELEASE_TO_COME
        : new Delivery.Release(vat.routedStep.get(), drops, retirements, deadImports);
  }
}
