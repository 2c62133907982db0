package org.vatchain.app.swingset;

import org.vatchain.app.ibc.VatHooks;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.v1.MsgCall;

/** Takes the calls that come from other chains. {@link Admission} has charged their relayer. */
public record ForeignCalls(Bank bank) implements VatHooks.Vats {
  @Override
  public Address addressOf(String name) {
    return VatName.addressOf(name);
  }

  @Override
  public void call(Context context, MsgCall message, Address payer) {
    CheckedCall call = CheckedCall.of(message, context.state());
    Billing.requireAwake(context.state(), call.vat());
    requireRoom(context.state(), call.vat());
    bank.move(context, payer, Outcomes.ESCROW, call.funds());
    // What any action includes, whatever the gas, so that no relayer can change a call's outcome.
    long computrons = SwingsetParams.CURRENT.get(context.state()).rates().actionComputrons();
    context.post(new Action.Purchase(context.id(), 0, computrons));
    Outcomes.queue(
        context,
        message.getSender(),
        call.vat(),
        call.toAction(context.id(), message.getSender(), context.block()),
        new Outcomes.Duty.Escrowed(payer, call.vat(), call.funds().toString()));
    context.events().emit("vat_call", "vat", call.vat(), "method", call.method());
  }

  /**
   * A proposer holds back a call to a busy vat, but not a packet, or one vat could stall a relayer.
   * So packets are turned away once the vat is half way to busy, and the rest is for local calls.
   */
  private static void requireRoom(StateView state, String name) {
    long waiting =
        Mirror.findVat(state, name).map(vat -> Mirror.callsWaiting(state, vat.id())).orElse(0L);
    if (2 * waiting >= QueueRoom.share(Pace.kernelParams(state))) {
      throw ErrorCode.MEMPOOL_FULL.because(waiting + " calls wait for the vat " + name);
    }
  }
}
