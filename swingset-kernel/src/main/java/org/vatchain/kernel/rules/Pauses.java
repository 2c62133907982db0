package org.vatchain.kernel.rules;

import java.util.ArrayDeque;
import java.util.Deque;
import org.vatchain.kernel.api.BillingAccount;
import org.vatchain.kernel.state.Fifo;
import org.vatchain.kernel.state.Held;
import org.vatchain.kernel.state.KernelMap;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.VatId;

/** What waits while an account is out of funds, and how it goes on once it has some. */
record Pauses(Core core) {
  /** Then the calls that wait for a paused vat are rejected, so that their coins go back. */
  private static final long PATIENCE_DAYS = 7;

  private static final long SECONDS_PER_DAY = 86_400;

  /** Says whether a vat must wait for funds before it takes a delivery, and notes it if so. */
  boolean sleepsBefore(VatState vat, Queued next) {
    boolean sleeps = core.accounts().isPaused(vat.party()) && !core.inputs().isOrder(next);
    if (sleeps) {
      core.state().sleepers(vat.party()).put(vat.id, true);
    }
    return sleeps;
  }

  /** Sets a message aside if its sender cannot pay, so that its receiver need not wait. */
  boolean holds(VatState vat, Queued queued) {
    String payer = core.inputs().payerOf(vat, queued);
    if (payer.equals(vat.party()) || !core.accounts().isBilled(payer)) {
      return false;
    }
    Fifo<Held> held = core.state().held(payer);
    boolean holds = core.accounts().isPaused(payer) || !held.isEmpty();
    if (holds && core.state().vatsByName.get(payer) == null) {
      reject(vat, queued, "the sender has ended, and left no funds");
    } else if (holds) {
      charge(payer);
      held.add(new Held(vat.id, queued));
    }
    return holds;
  }

  /** Keeps the order of a sender's messages, when one comes back from a window. */
  boolean holdsBeforeLaterOnes(VatState vat, Queued queued) {
    String payer = core.inputs().payerOf(vat, queued);
    boolean holds = !payer.equals(vat.party()) && !core.state().held(payer).isEmpty();
    if (holds) {
      core.state().held(payer).addFirst(new Held(vat.id, queued));
    }
    return holds;
  }

  void resumeAll() {
    for (String payer : core.accounts().takeResumed()) {
      KernelMap<VatId, Boolean> sleepers = core.state().sleepers(payer);
      for (VatId id : sleepers.allKeys()) {
        sleepers.remove(id);
        core.inputs().touch(core.state().vat(id));
      }
      Deque<Held> latestFirst = new ArrayDeque<>();
      core.state().held(payer).drain(latestFirst::push);
      core.ledger().charge(Ledger.COMPUTRONS_PER_ITEM * latestFirst.size());
      latestFirst.forEach(this::putBack);
    }
  }

  void collectRent() {
    for (String name : core.accounts().collectRent()) {
      BillingAccount account = core.state().accounts.require(name);
      VatId id = core.state().vatsByName.get(name);
      if (id != null
          && core.state().vat(id).party().equals(name)
          && account.seconds() - account.solventSeconds() > PATIENCE_DAYS * SECONDS_PER_DAY) {
        rejectCalls(core.state().vat(id));
      }
    }
  }

  private void rejectCalls(VatState vat) {
    while (!vat.calls.isEmpty()) {
      core.ledger().charge(Ledger.COMPUTRONS_PER_ITEM);
      reject(vat, vat.calls.remove(), "the vat has been paused for " + PATIENCE_DAYS + " days");
      core.inputs().touch(vat);
    }
  }

  private void putBack(Held held) {
    VatState vat = core.state().vat(held.vat());
    if (vat.isAlive()) {
      vat.queue.addFirst(held.queued());
      core.inputs().touch(vat);
    } else {
      reject(vat, held.queued(), Router.VAT_TERMINATED);
    }
  }

  private void reject(VatState vat, Queued queued, String reason) {
    core.promises().reject(queued.result(), reason);
    core.inputs().dispose(vat, queued);
  }

  /** Or an account that hovers around nothing could have its messages moved to and fro for free. */
  private void charge(String payer) {
    core.ledger().charge(Ledger.COMPUTRONS_PER_ITEM);
    core.accounts().bill(payer, 2 * Ledger.COMPUTRONS_PER_ITEM);
  }
}
