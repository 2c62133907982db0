package org.vatchain.kernel.rules;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.state.KernelPromise;
import org.vatchain.kernel.state.KernelPromise.Watch;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Unanswered;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Resolution;

/** Resolution and subscription. */
public final class Promises {
  /** A notification stops gathering promises past these; the vat then subscribes to the rest. */
  private static final int CLOSURE_LENGTH_MAX = 1000;

  private static final long CLOSURE_CHARACTERS_MAX = 10_000_000;

  /** As many characters as the longest kref could take the room of. */
  private static final int CHARACTERS_PER_SLOT = 400;

  private final KernelState state;
  private final Ledger ledger;
  private final References references;
  private final Inputs inputs;
  private final Postage postage;

  Promises(
      KernelState state, Ledger ledger, References references, Inputs inputs, Postage postage) {
    this.state = state;
    this.ledger = ledger;
    this.references = references;
    this.inputs = inputs;
    this.postage = postage;
  }

  /** Lends {@code user} a new promise, whose resolution is reported to the host. */
  void watched(Watch watch, Consumer<PromiseRef> user) {
    PromiseRef promise = new PromiseRef(0, state.serial.add(1));
    state.promises.put(promise, KernelPromise.unresolved(watch).withCount(1));
    try {
      user.accept(promise);
    } catch (BadInput e) {
      reject(promise, requireNonNull(e.getMessage()));
    }
    references.release(promise);
  }

  public void fulfill(@Nullable PromiseRef promise, Object value) {
    settle(promise, false, CapData.of(value));
  }

  public void reject(@Nullable PromiseRef promise, String message) {
    settle(promise, true, CapData.error(message));
  }

  /** Resolves a promise on the kernel's own account, unless there is none or it is resolved. */
  public void settle(@Nullable PromiseRef promise, boolean rejected, CapData data) {
    if (promise != null && state.promises.require(promise).resolution() == null) {
      postage.answered(promise);
      resolve(List.of(new Resolution(promise, rejected, data)));
    }
  }

  /** All are resolved before anyone is notified, so that a notification can close their cycles. */
  void resolve(List<Resolution> resolutions) {
    List<KernelPromise> formerEntries = new ArrayList<>(resolutions.size());
    for (Resolution resolution : resolutions) {
      resolution.data().slots().forEach(references::retain);
      KernelPromise entry = state.promises.require(resolution.promise());
      checkState(entry.resolution() == null, "%s was resolved twice", resolution.promise());
      state.promises.put(resolution.promise(), entry.resolvedTo(resolution));
      formerEntries.add(entry);
    }
    for (int i = 0; i < resolutions.size(); i++) {
      announce(resolutions.get(i), formerEntries.get(i));
    }
  }

  void subscribe(VatState vat, PromiseRef promise) {
    KernelPromise entry = state.promises.require(promise);
    if (entry.resolution() != null) {
      notify(vat, entry.resolution());
    } else if (!entry.subscribers().contains(vat.id)) {
      state.promises.put(promise, entry.withSubscriber(vat.id));
    }
  }

  private void announce(Resolution resolution, KernelPromise former) {
    former.subscribers().forEach(subscriber -> notify(state.vat(subscriber), resolution));
    if (former.awaited()) {
      // Its waiting messages keep it alive while it is in this queue.
      state.resolved.add(resolution.promise());
    }
    if (former.watch() != null) {
      answer(former.watch(), resolution);
    }
  }

  void answer(Watch watch, Resolution resolution) {
    state.unanswered.remove(Unanswered.keyOf(resolution.promise()));
    ledger.charge(resolution.data().body().length());
    Answers.give(ledger, watch, resolution);
    BridgeLines.unblock(state, watch.id());
  }

  private void notify(VatState vat, Resolution root) {
    if (vat.isAlive()) {
      List<Resolution> closure = root.data().slots().isEmpty() ? List.of(root) : closure(root);
      ledger.charge(Ledger.COMPUTRONS_PER_ITEM * closure.size());
      inputs.add(vat, new Delivery.Notify(closure), null, false);
    }
  }

  private List<Resolution> closure(Resolution root) {
    List<Resolution> closure = new ArrayList<>(List.of(root));
    Set<Kref> seen = new HashSet<>(List.of(root.promise()));
    long characters = weigh(root);
    for (int i = 0; i < closure.size(); i++) {
      for (Kref slot : closure.get(i).data().slots()) {
        Resolution next =
            slot instanceof PromiseRef promise && seen.add(promise)
                ? state.promises.require(promise).resolution()
                : null;
        if (next != null
            && closure.size() < CLOSURE_LENGTH_MAX
            && characters + weigh(next) <= CLOSURE_CHARACTERS_MAX) {
          closure.add(next);
          characters += weigh(next);
        }
      }
    }
    return closure;
  }

  private static long weigh(Resolution resolution) {
    CapData data = resolution.data();
    return data.body().length() + (long) CHARACTERS_PER_SLOT * data.slots().size();
  }
}
