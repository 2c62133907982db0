package org.vatchain.kernel.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.OutputItem;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.Submitted;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;

/**
 * The first version held a call's coins until its answer. This applies today's rule to the calls
 * that were then under way: one that its vat has taken is accepted, and any other becomes a
 * payment.
 */
record EscrowMigration(Core core) {
  void run() {
    KernelState state = core.state();
    Set<PromiseRef> untaken = new HashSet<>();
    for (VatState vat : state.allVats()) {
      vat.forEachInput(queued -> untaken.add(queued.result()));
      if (isRoutingAcceptance(vat)) {
        untaken.remove(vat.window.get(0).queued().result());
      }
      if (vat.isAlive()) {
        markPayments(vat);
      } else {
        // It has ended, so the calls that it was to answer are about to be rejected and refunded.
        vat.promises.allKeys().stream()
            .filter(promise -> vat.promises.get(promise) == Hold.DECIDING)
            .forEach(untaken::add);
      }
    }
    OpenCalls calls = new OpenCalls(core);
    for (PromiseRef promise : state.promises.allKeys()) {
      if (!untaken.contains(promise)) {
        calls.accept(promise);
        calls.awaitAnswer(promise);
      }
    }
  }

  /** Whether the last block ended amid the output of a step that took its message. */
  private static boolean isRoutingAcceptance(VatState vat) {
    if (vat.output.isEmpty()) {
      return false;
    }
    PromiseRef result = vat.window.get(0).queued().result();
    List<OutputItem> items = new ArrayList<>();
    vat.output.forEach(items::add);
    return items.stream()
        .noneMatch(
            item ->
                (item instanceof OutputItem.Act act && act.effect().rejectionOf(result).isPresent())
                    || (item instanceof OutputItem.Finish finish && !finish.outcome().counts()));
  }

  /** No vat is open yet, so a step that was submitted and not collected can still be taken back. */
  private void markPayments(VatState vat) {
    List<Queued> withdrawn = new ArrayList<>();
    long size = vat.window.size();
    for (long index = 0; index < size; index++) {
      Submitted submitted = vat.window.remove();
      boolean collected = index == 0 && !vat.output.isEmpty();
      Queued marked = collected ? submitted.queued() : marked(submitted.queued());
      if (marked.delivery() instanceof Delivery.Pay) {
        withdrawn.add(marked);
      } else {
        vat.window.add(submitted);
      }
    }
    long queued = vat.queue.size();
    withdrawn.forEach(vat.queue::add);
    for (long index = 0; index < queued; index++) {
      vat.queue.add(marked(vat.queue.remove()));
    }
  }

  private Queued marked(Queued queued) {
    Message message = queued.delivery().message();
    if (message != null
        && core.inputs().isFromTransaction(queued)
        && message.methargs().decode() instanceof List<?> parts
        && TransactionCall.bringsCoins(((List<?>) parts.get(1)).get(0))) {
      return new Queued(
          queued.readyAt(), new Delivery.Pay(message, (String) parts.get(0), false), null);
    }
    return queued;
  }
}
