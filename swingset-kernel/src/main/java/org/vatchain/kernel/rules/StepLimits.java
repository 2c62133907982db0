package org.vatchain.kernel.rules;

import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Delivery;

/** How many computrons a step may use. */
record StepLimits(Core core) {
  /** Starting a vat evaluates its whole bundle, so it may cost this many ordinary deliveries. */
  private static final int START_FACTOR = 10;

  private static final int REPLAY_FACTOR = 50;

  /** The timer is critical, so neither a low limit nor a handler's huge answer may fault it. */
  private static final long TIMER_COMPUTRONS_MAX = 100_000_000_000L;

  long of(VatState vat, Queued queued) {
    if (vat.id.equals(Alarm.TIMER_VAT)) {
      return TIMER_COMPUTRONS_MAX;
    } else if (vat.id.equals(core.state().bridgeOwner.get())) {
      // A core eval loads whole bundles, as a start does.
      return ordinary() * START_FACTOR;
    }
    long usual = usual(queued.delivery());
    if (!(core.inputs().causeOf(queued) instanceof Cause.Bought bought)) {
      return usual;
    }
    boolean isCall = queued.delivery().message() != null;
    long funds = isCall ? 0 : Math.max(0, core.accounts().spendable(vat.party()));
    return Math.min(usual, bought.computrons() + funds);
  }

  /** The limit for this kind of delivery, unless a transaction's gas sets a lower one. */
  long usual(Delivery delivery) {
    boolean starts = delivery instanceof Delivery.Create || delivery instanceof Delivery.Upgrade;
    int factor = delivery instanceof Delivery.Replay ? REPLAY_FACTOR : starts ? START_FACTOR : 1;
    return ordinary() * factor;
  }

  private long ordinary() {
    return core.state().params.require().deliveryComputronsMax();
  }
}
