package org.vatchain.kernel.state;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.util.List;
import java.util.function.Consumer;
import org.vatchain.cdp.Hash;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.VatId;

/** The kernel's tables for one vat. None of them has a key once the vat is ended and cleared. */
public final class VatState {
  public final VatId id;

  /** Absent once the vat has ended. */
  public final Cell<VatInfo> info;

  /** The version of the kernel's rules that it was made under, or last migrated to. */
  public final Counter version;

  /** Steps that are submitted and not yet routed, from the one after {@link #routedStep}. */
  public final Fifo<Submitted> window;

  /** Deliveries behind the window. */
  public final Fifo<Queued> queue;

  /** Transactions' calls behind the window. They take turns with {@link #queue}. */
  public final Fifo<Queued> calls;

  /** Present if the last of the two to have a turn was {@link #calls}. */
  public final Cell<Boolean> tookCall;

  /** How many such calls, and how many notifications, wait in the window or behind it. */
  public final Counter callCount;

  public final Counter noticeCount;

  /** How much of the first step in the window earlier turns have accounted for. */
  public final Counter progress;

  /** The name of the account that pays for it, unless it is exempt. */
  public final Cell<String> payer;

  public final Cell<Holdings> holdings;

  /**
   * What a named vat last started with, unless that was under the first version. It mentions no
   * reference that is counted.
   */
  public final Cell<CapData> parameters;

  /** The named vat through whose own vatAdmin service it was made, if it was. */
  public final Cell<VatId> parent;

  public final Cell<Place> place;

  /** Present while the host is behind with its requests. */
  public final Cell<Boolean> awaitsHost;

  /** Deliveries from the priority queue, which go before {@link #queue}. */
  public final Fifo<Queued> urgent;

  /** How many urgent deliveries in a row have entered the window. */
  public final Counter urgentStreak;

  /** What is left to route of the last collected output. */
  public final Fifo<OutputItem> output;

  public final Counter collectedStep;
  public final Counter routedStep;

  /** The vat's hash after {@link #collectedStep}. */
  public final Cell<Hash> hash;

  /** The virtual time at which its last collected step ended. */
  public final Counter clock;

  public final Counter computrons;
  public final KernelMap<ObjectRef, Hold> objects;
  public final KernelMap<PromiseRef, Hold> promises;

  /** For a promise that it awaits, the host's call that it was serving when it began to. */
  public final KernelMap<PromiseRef, PromiseRef> origins;

  /** Objects that the vat may have to be told to let go of. */
  public final KernelMap<ObjectRef, Boolean> suspects;

  /** Present while a release for {@link #suspects} is in {@link #queue}. */
  public final Cell<Boolean> releaseQueued;

  /** Present once its end has a place in {@link #queue}. */
  public final Cell<Boolean> exiting;

  /** The results of {@code done()} calls on its admin node. */
  public final Fifo<PromiseRef> mourners;

  VatState(VatId id, Namespace keys) {
    this.id = id;
    info = keys.cell("info", VatInfo.class);
    version = keys.counter("version");
    window = keys.fifo("window", Submitted.class);
    queue = keys.fifo("queue", Queued.class);
    calls = keys.fifo("calls", Queued.class);
    tookCall = keys.cell("tookCall", Boolean.class);
    callCount = keys.counter("callCount");
    noticeCount = keys.counter("notices");
    progress = keys.counter("progress");
    payer = keys.cell("payer", String.class);
    holdings = keys.cell("holdings", Holdings.class);
    parameters = keys.cell("parameters", CapData.class);
    parent = keys.cell("parent", VatId.class);
    place = keys.cell("place", Place.class);
    awaitsHost = keys.cell("awaitsHost", Boolean.class);
    urgent = keys.fifo("urgent", Queued.class);
    urgentStreak = keys.counter("streak");
    output = keys.fifo("output", OutputItem.class);
    collectedStep = keys.counter("collected");
    routedStep = keys.counter("routed");
    hash = keys.cell("hash", Hash.class);
    clock = keys.counter("clock");
    computrons = keys.counter("computrons");
    objects = keys.table("o", ObjectRef.class, Hold.class);
    promises = keys.table("p", PromiseRef.class, Hold.class);
    origins = keys.table("origin", PromiseRef.class, PromiseRef.class);
    suspects = keys.table("suspect", ObjectRef.class, Boolean.class);
    releaseQueued = keys.cell("release", Boolean.class);
    exiting = keys.cell("exiting", Boolean.class);
    mourners = keys.fifo("done", PromiseRef.class);
  }

  public boolean isAlive() {
    return info.get() != null;
  }

  /**
   * Who answers for what it does: its payer, or else its parent's id or its own, which no name can
   * be.
   */
  public String party() {
    return requireNonNullElseGet(
        payer.get(), () -> requireNonNullElse(parent.get(), id).toString());
  }

  public long inputCount() {
    return window.size() + urgent.size() + calls.size() + queue.size();
  }

  public void forEachInput(Consumer<Queued> visitor) {
    window.forEach(submitted -> visitor.accept(submitted.queued()));
    urgent.forEach(visitor);
    calls.forEach(visitor);
    queue.forEach(visitor);
  }

  /** Removes the plain values. The queues and tables must be empty already. */
  public void clear() {
    List.of(version, urgentStreak, collectedStep, routedStep, clock, computrons)
        .forEach(counter -> counter.set(0));
    List.of(hash, releaseQueued, tookCall, payer, awaitsHost, parent, place, parameters, exiting)
        .forEach(cell -> cell.set(null));
  }
}
