package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.KernelPromise;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** The vats' queues of deliveries. {@link Windows} takes them from there. */
public final class Inputs {
  private final KernelState state;
  private final Ledger ledger;
  private final References references;
  private final Postage postage;
  private final Set<VatId> touched = new LinkedHashSet<>();

  Inputs(KernelState state, Ledger ledger, References references, Postage postage) {
    this.state = state;
    this.ledger = ledger;
    this.references = references;
    this.postage = postage;
  }

  public void add(VatState vat, Delivery delivery, @Nullable PromiseRef answer, boolean urgent) {
    (urgent ? vat.urgent : vat.queue).add(receive(vat, delivery, answer));
  }

  void addCall(VatState vat, Delivery call, Cause.Bought cause) {
    Queued queued = receive(vat, call, null);
    state.causes.insert(requireNonNull(queued.result()), cause);
    vat.callCount.add(1);
    vat.calls.add(queued);
  }

  /** Counts a delivery as waiting for a vat. The caller gives it a place. */
  @CanIgnoreReturnValue
  Queued receive(VatState vat, Delivery delivery, @Nullable PromiseRef answer) {
    Queued queued = new Queued(state.readyAt.get(), delivery, answer);
    queued.forEachReference(references::retain);
    if (delivery instanceof Delivery.Notify) {
      vat.noticeCount.add(1);
    }
    countStart(delivery, 1);
    state.backlog.add(1);
    touch(vat);
    return queued;
  }

  /** Releases a delivery that has left its vat's window or queues. */
  void dispose(VatState vat, Queued queued) {
    Cause cause = postage.cancel(queued.result());
    if (cause instanceof Cause.Bought && queued.delivery().message() != null) {
      vat.callCount.add(-1);
    } else if (queued.delivery() instanceof Delivery.Notify) {
      // The first version did not count them.
      vat.noticeCount.set(Math.max(0, vat.noticeCount.get() - 1));
    }
    queued.forEachReference(references::release);
    countStart(queued.delivery(), -1);
    state.backlog.add(-1);
  }

  /** The first version did not count them, but none of its bundles can be uninstalled. */
  private void countStart(Delivery delivery, int change) {
    Program program = delivery.program();
    Hash content = program == null ? null : program.content();
    if (content != null) {
      long count = requireNonNullElse(state.startingFrom.remove(content), 0L) + change;
      if (count > 0) {
        state.startingFrom.put(content, count);
      }
    }
  }

  @Nullable Cause causeOf(Queued queued) {
    PromiseRef result = queued.result();
    return result == null ? null : state.causes.get(result);
  }

  String payerOf(VatState vat, Queued queued) {
    return causeOf(queued) instanceof Cause.Sent sent ? sent.route().party() : vat.party();
  }

  /** Whether a transaction awaits it. If it is no call, it is then its vat's owner's order. */
  boolean isFromTransaction(Queued queued) {
    PromiseRef result = queued.result();
    KernelPromise.Watch watch =
        result == null || result.origin() != 0 ? null : state.promises.require(result).watch();
    return watch != null && watch.audience() == KernelPromise.Audience.CHAIN;
  }

  /** A deployment, an upgrade or the dropping of history, which even a paused vat obeys. */
  boolean isOrder(Queued queued) {
    return queued.delivery().message() == null && isFromTransaction(queued);
  }

  /** Notes that a vat's queues have changed. */
  void touch(VatState vat) {
    touched.add(vat.id);
    ledger.changed(vat.id);
  }

  List<VatId> takeTouched() {
    List<VatId> vats = List.copyOf(touched);
    touched.clear();
    return vats;
  }
}
