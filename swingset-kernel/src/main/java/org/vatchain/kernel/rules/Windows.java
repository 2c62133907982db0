package org.vatchain.kernel.rules;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.Fifo;
import org.vatchain.kernel.state.Holdings;
import org.vatchain.kernel.state.Payable;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.Submitted;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.VatId;

/** The fronts of the vats' queues, which are submitted ahead of need. */
record Windows(Core core) {

  /** While both wait, an ordinary delivery enters the window after this many urgent ones. */
  private static final int URGENT_STREAK_MAX = 3;

  /**
   * Fills the windows of the vats that were touched, and returns those vats. No output may be half
   * routed, so that a release's counts and stamp agree.
   */
  Set<VatState> fillAll() {
    Set<VatState> vats = new LinkedHashSet<>();
    // Filling one window may release an object, and so give another vat something to do.
    for (List<VatId> due = takeDue(); !due.isEmpty(); due = takeDue()) {
      for (VatId id : due) {
        VatState vat = core.state().vat(id);
        vats.add(vat);
        if (vat.isAlive()) {
          new Families(core).fill(vat, this::fill);
        }
      }
    }
    return vats;
  }

  /** Leaves the touched vats for the next block to fill, when this one ends in mid-output. */
  void postponeFilling() {
    takeDue().forEach(id -> core.state().busy.put(id, true));
  }

  /** Makes sure that the vat's worker has its whole window, which a restart would have lost. */
  void resume(VatState vat) {
    VatPort port = core.port();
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

  /** Stops a vat, even amid a step, and puts its window back at the front of its queues. */
  void withdraw(VatState vat) {
    if (vat.window.isEmpty()) {
      return;
    }
    stop(vat);
    Holdings holdings = vat.holdings.get();
    core.accounts().bill(vat.party(), holdings == null ? 0 : holdings.replayComputrons());
    Deque<Queued> latestFirst = new ArrayDeque<>();
    vat.window.drain(submitted -> latestFirst.push(submitted.queued()));
    for (Queued queued : latestFirst) {
      if (!new Pauses(core).holdsBeforeLaterOnes(vat, queued)) {
        lineOf(vat, queued).addFirst(queued);
      }
    }
    vat.urgentStreak.set(0);
    core.inputs().touch(vat);
  }

  /** Unloads a vat. It pays for a step that this cuts short, lest that drain the step's sender. */
  void stop(VatState vat) {
    core.accounts().bill(vat.party(), vat.progress.get());
    vat.progress.set(0);
    core.state().warm.remove(vat.id);
    core.port().stop(vat.id);
  }

  private List<VatId> takeDue() {
    new Pauses(core).resumeAll();
    new Releases(core).queueAll();
    return core.inputs().takeTouched();
  }

  private void fill(VatState vat) {
    Pauses pauses = new Pauses(core);
    while (vat.window.size() < params().windowSize()
        && vat.inputCount() > vat.window.size()
        && !awaitsNewCode(vat)) {
      migrateIfDue(vat);
      Fifo<Queued> line = nextLine(vat);
      if (line.get(0).delivery() instanceof Delivery.End end) {
        if (vat.window.isEmpty()) {
          new Endings(core).doom(vat.id, true, end.reason());
        }
        return;
      } else if (pauses.sleepsBefore(vat, line.get(0)) || wouldOverdraw(vat, line.get(0))) {
        return;
      }
      Queued queued = take(vat, line);
      if (!pauses.holds(vat, queued)) {
        finalForm(vat, queued).ifPresent(ready -> submit(vat, ready));
      }
    }
  }

  private Fifo<Queued> nextLine(VatState vat) {
    if (!hasStarted(vat)) {
      // Nothing may overtake a vat's creation.
      return vat.queue;
    }
    boolean othersWait =
        !(vat.queue.isEmpty() && vat.calls.isEmpty()) && !core.accounts().isPaused(vat.party());
    if (!vat.urgent.isEmpty() && (!othersWait || vat.urgentStreak.get() < URGENT_STREAK_MAX)) {
      return vat.urgent;
    }
    boolean callsTurn = vat.queue.isEmpty() || (!vat.calls.isEmpty() && vat.tookCall.get() == null);
    return callsTurn ? vat.calls : vat.queue;
  }

  private static Queued take(VatState vat, Fifo<Queued> line) {
    if (line.equals(vat.urgent)) {
      vat.urgentStreak.add(1);
    } else {
      vat.urgentStreak.set(0);
      boolean passesOthers = line.equals(vat.calls) && !vat.queue.isEmpty();
      vat.tookCall.set(passesOthers ? true : null);
    }
    return line.remove();
  }

  private Fifo<Queued> lineOf(VatState vat, Queued queued) {
    Delivery delivery = queued.delivery();
    if (delivery instanceof Delivery.Migrate) {
      return vat.urgent;
    } else if (delivery instanceof Delivery.Create || !core.inputs().isFromTransaction(queued)) {
      return vat.queue;
    }
    return delivery.message() == null ? vat.urgent : vat.calls;
  }

  /**
   * Another vat's window is not taken back when a sender runs out, so it holds what that can pay.
   */
  private boolean wouldOverdraw(VatState vat, Queued next) {
    String payer = core.inputs().payerOf(vat, next);
    long spendable = core.accounts().spendable(payer);
    return !payer.equals(vat.party())
        && spendable > 0
        && spendable <= vat.window.size() * params().deliveryComputronsMax();
  }

  /** Nothing if the delivery turns out to be needless, or is rejected. */
  private Optional<Queued> finalForm(VatState vat, Queued queued) {
    Queued ready = VatParameters.fillIn(vat, retarget(vat, queued));
    if (ready.delivery().equals(Releases.TO_COME)) {
      ready = new Queued(ready.readyAt(), new Releases(core).compose(vat), null);
    }
    if (ready.delivery() instanceof Delivery.Pay paid && !isPayable(vat, paid)) {
      core.promises()
          .reject(
              ready.result(),
              "the method "
                  + Excerpt.quote(paid.method())
                  + (paid.foreign()
                      ? " takes no call from another chain: the vat must publish it with the option ibcPayable"
                      : " takes no coins: the vat must publish it with the option payable"));
    } else if (!ready.delivery().equals(Releases.TO_COME)) {
      return Optional.of(ready);
    }
    core.inputs().dispose(vat, ready);
    return Optional.empty();
  }

  private void submit(VatState vat, Queued queued) {
    if (vat.id.equals(Alarm.TIMER_VAT)
        && core.inputs().causeOf(queued) instanceof Cause.Sent sent) {
      new Alarm(core).introduce(sent.route().party()).ifPresent(word -> submitOwn(vat, word));
    }
    long limit = new StepLimits(core).of(vat, queued);
    Submitted submitted = new Submitted(queued, core.state().timeMillis.get(), limit);
    resume(vat);
    vat.window.add(submitted);
    core.port().submit(vat.id, vat.routedStep.get() + vat.window.size(), submitted.input());
  }

  /** Submits a step of the kernel's own, which waits in no queue. */
  private void submitOwn(VatState vat, Delivery delivery) {
    core.inputs().receive(vat, delivery, null);
    submit(vat, new Queued(core.state().now.get(), delivery, null));
  }

  private void migrateIfDue(VatState vat) {
    if (vat.version.get() < Migrations.VERSION && hasStarted(vat)) {
      Optional.ofNullable(Migrations.migrateVat(vat)).ifPresent(step -> submitOwn(vat, step));
    }
  }

  private boolean isPayable(VatState vat, Delivery.Pay paid) {
    Payable payable = core.state().payable.get(vat.info.require().name());
    return payable != null
        && (paid.foreign() ? payable.foreign() : payable.local()).contains(paid.method());
  }

  private static boolean hasStarted(VatState vat) {
    return vat.routedStep.get() + vat.window.size() > 0;
  }

  /**
   * An upgrade may publish another object, so what is behind it cannot be final until it is over.
   * One that the owner ordered may also spend all of the vat's funds.
   */
  boolean awaitsNewCode(VatState vat) {
    if (vat.window.isEmpty()) {
      return false;
    }
    Queued last = vat.window.get(vat.window.size() - 1).queued();
    return (last.delivery().program() != null && core.inputs().isOrder(last))
        || (last.delivery() instanceof Delivery.Upgrade && core.state().publishedBy(vat) != null);
  }

  /** A transaction calls a vat by name, so its call goes to whatever the vat publishes by now. */
  private Queued retarget(VatState vat, Queued queued) {
    Message call = queued.delivery().message();
    if (call == null || !core.inputs().isFromTransaction(queued)) {
      return queued;
    }
    ObjectRef published = core.state().publishedBy(vat);
    if (published == null || published.equals(call.target())) {
      return queued;
    }
    core.references().retain(published);
    core.references().release(call.target());
    Message moved = new Message(published, call.methargs(), call.result());
    return new Queued(
        queued.readyAt(),
        queued.delivery() instanceof Delivery.Pay paid
            ? new Delivery.Pay(moved, paid.method(), paid.foreign())
            : new Delivery.Deliver(moved, true),
        null);
  }

  private KernelParams params() {
    return core.state().params.require();
  }
}
