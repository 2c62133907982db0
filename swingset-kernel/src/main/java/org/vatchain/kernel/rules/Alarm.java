package org.vatchain.kernel.rules;

import java.util.List;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.VatId;

/**
 * Wakes the timer vat, through the priority queue, when block time reaches the time it asked for.
 */
public record Alarm(Core core) implements Service {
  /** The timer is the first vat of every chain. */
  static final VatId TIMER_VAT = new VatId(1);

  @Override
  public Object serve(ServiceCall call) {
    core.state().alarm.set(call.natural(0));
    ringIfDue();
    return Passable.Constant.UNDEFINED;
  }

  void ringIfDue() {
    KernelState state = core.state();
    Long seconds = state.alarm.get();
    if (seconds != null && seconds <= Math.floorDiv(state.timeMillis.get(), 1000)) {
      state.alarm.set(null);
      Message ring = Message.of(ObjectRef.rootOf(TIMER_VAT), "ring", List.of(), null);
      core.inputs().add(state.vat(TIMER_VAT), new Delivery.Deliver(ring, true), null, true);
    }
  }
}
