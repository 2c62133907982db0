package org.vatchain.kernel.rules;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.VatId;

/**
 * Wakes the timer vat, through the priority queue, when block time reaches the time it asked for.
 * The two also tell each other on whose behalf they send, so that whoever sets a timer answers for
 * it.
 */
public record Alarm(Core core) implements Service {
  /** The timer is the first vat of every chain. */
  static final VatId TIMER_VAT = new VatId(1);

  @Override
  public Object serve(ServiceCall call) {
    if (call.method().equals("actFor")) {
      core.state().timerActsFor.set(call.text(0));
    } else {
      core.state().alarm.set(call.natural(0));
      ringIfDue();
    }
    return Passable.Constant.UNDEFINED;
  }

  /** Has the timer fulfil {@code result} with its service. */
  public void askForService(@Nullable PromiseRef result) {
    Delivery ask = toTimer("createTimerService", List.of(), result);
    core.inputs().add(core.state().vat(TIMER_VAT), ask, null, false);
  }

  /** Who answers for a message. Nobody's limits may keep the timer's own from its alarm. */
  String partyOf(VatState sender, Message message) {
    if (!sender.id.equals(TIMER_VAT)) {
      return sender.party();
    }
    String setter = core.state().timerActsFor.get();
    boolean toAlarm =
        message.target() instanceof Kref.Service service
            && service.kind().equals(Capabilities.ALARM.kind());
    return setter == null || toAlarm ? Router.KERNEL : setter;
  }

  /** What the timer must hear before a message from this party, if it was hearing another. */
  Optional<Delivery> introduce(String party) {
    if (party.equals(core.state().timerHears.get())) {
      return Optional.empty();
    }
    core.state().timerHears.set(party);
    return Optional.of(toTimer("hear", List.of(party), null));
  }

  void ringIfDue() {
    KernelState state = core.state();
    Long seconds = state.alarm.get();
    if (seconds != null && seconds <= state.timeSeconds()) {
      state.alarm.set(null);
      core.inputs().add(state.vat(TIMER_VAT), toTimer("ring", List.of(), null), null, true);
    }
  }

  private static Delivery toTimer(String method, List<String> args, @Nullable PromiseRef result) {
    Message message = Message.of(ObjectRef.rootOf(TIMER_VAT), method, args, result);
    return new Delivery.Deliver(message, true);
  }
}
