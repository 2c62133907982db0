package org.vatchain.kernel.rules;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Cdp;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.MeterState;
import org.vatchain.kernel.state.OutputItem;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.Submitted;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Holding;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** Collects a vat's output into its output queue, and routes that queue item by item. */
record Outputs(Core core, Router router) {
  /** Takes in the output of the first step in a vat's window. */
  void take(VatState vat, Cdp.Collected<VatOutput> collected) {
    vat.collectedStep.add(1);
    VatOutput output = collected.output();
    Ledger ledger = core.ledger();
    ledger.event(Ledger.Event.COLLECT).number(vat.id.number()).hash(collected.hash());

    vat.hash.set(collected.hash());

    VatInput input = vat.window.get(0).input();
    PromiseRef result = vat.window.get(0).queued().result();
    boolean fromHost = result != null && result.origin() == 0;
    ledger.trace(vat, input, collected, fromHost ? new OpenCalls(core).idOf(result) : null);
    Delivery delivery = input.delivery();
    if (delivery.message() != null || delivery instanceof Delivery.Notify) {
      ledger.countDelivery();
    }
    VatInfo info = vat.info.require();
    output
        .console()
        .forEach(line -> ledger.console(vat.id, info.name(), line.level(), line.text()));
    if (pay(info.meter(), delivery, output.computrons())) {
      apply(vat, delivery, output);
    } else {
      CapData reason = CapData.error("meter underflow, vat terminated");
      enqueue(vat, new OutputItem.Finish(new Outcome.Ended(true, reason)));
    }
    core.state().routing.set(vat.id);
  }

  /** Routes the next item of the output that is being routed, if there is one. */
  boolean routeNext() {
    VatId routing = core.state().routing.get();
    if (routing == null) {
      return false;
    }
    VatState vat = core.state().vat(routing);
    OutputItem item = vat.output.remove();
    core.ledger().charge(Ledger.COMPUTRONS_PER_ITEM);
    core.ledger().changed(vat.id);
    if (item instanceof OutputItem.Act act) {
      perform(vat, act.effect());
    } else if (item instanceof OutputItem.Release release) {
      core.references().setHold(vat, release.holding().kref(), release.holding().hold());
    } else {
      finish(vat, ((OutputItem.Finish) item).outcome());
    }
    item.forEachReference(core.references()::release);
    return true;
  }

  private void apply(VatState vat, Delivery delivery, VatOutput output) {
    OpenCalls calls = new OpenCalls(core);
    PromiseRef origin = calls.originOf(vat, delivery);
    core.state().routingFor.set(calls.idOf(origin));
    for (Holding held : output.acquired()) {
      core.references().setHold(vat, held.kref(), held.hold());
      if (origin != null && held.hold() == Hold.AWAITING) {
        vat.origins.insert((PromiseRef) held.kref(), origin);
      }
    }
    // Before the effects, so that the vat can spend the coins in this very step.
    if (delivery instanceof Delivery.Pay paid && output.outcome().counts()) {
      calls.accept(paid.message().result());
    }
    output.effects().forEach(effect -> enqueue(vat, new OutputItem.Act(effect)));
    output.released().forEach(holding -> enqueue(vat, new OutputItem.Release(holding)));
    Outcome outcome = output.outcome();
    enqueue(
        vat,
        new OutputItem.Finish(
            outcome instanceof Outcome.Faulted fault
                ? judge(vat, delivery, origin, fault.reason())
                : outcome));
  }

  /**
   * A notification that faults is dropped. As a rejection it would have the vat take a payment that
   * was made for one that failed.
   */
  private Outcome judge(
      VatState vat, Delivery delivery, @Nullable PromiseRef origin, CapData reason) {
    VatInfo info = vat.info.require();
    if (!info.outlivesFaults()) {
      return new Outcome.Ended(true, reason);
    } else if (delivery.message() == null) {
      core.ledger()
          .console(vat.id, info.name(), "error", "a step was undone: " + reason.reasonText());
      if (origin != null) {
        new OpenCalls(core).giveUp(origin, reason);
      }
    }
    return new Outcome.Undone(reason);
  }

  private void enqueue(VatState vat, OutputItem item) {
    item.forEachReference(core.references()::retain);
    vat.output.add(item);
  }

  /** Charges a vat's meter, and says whether the step may count. */
  private boolean pay(@Nullable Long meterId, Delivery delivery, long computrons) {
    if (meterId == null) {
      return true;
    }
    MeterState meter = core.state().meters.get(meterId);
    if (meter == null) {
      return false;
    }
    long left = meter.remaining() - MeterState.unitsFor(delivery, computrons);
    if (!meter.unlimited()) {
      core.state().meters.put(meterId, new MeterState(false, Math.max(left, 0), meter.threshold()));
    }
    // An upgrade is too far gone to be refused, and must not cost a vat its state.
    return meter.unlimited() || left >= 0 || delivery instanceof Delivery.Upgrade;
  }

  private void perform(VatState vat, Effect effect) {
    if (effect instanceof Effect.Send send) {
      router.route(send.message(), new Alarm(core).partyOf(vat, send.message()));
    } else if (effect instanceof Effect.Resolve resolve) {
      core.promises().resolve(resolve.resolutions());
      resolve.resolutions().forEach(each -> core.accounts().watch(each, vat));
    } else {
      core.promises().subscribe(vat, ((Effect.Subscribe) effect).promise());
    }
  }

  private void finish(VatState vat, Outcome outcome) {
    Submitted submitted = vat.window.remove();
    Queued queued = submitted.queued();
    vat.routedStep.add(1);
    if (outcome instanceof Outcome.Undone undone) {
      core.promises().settle(queued.result(), true, whyUndone(vat, submitted, undone.reason()));
    } else if (outcome instanceof Outcome.Ended ended) {
      boolean named = vat.info.require().named();
      CapData reason = named ? ended.reason() : AgoricReasons.ofEnd(ended.reason());
      String text = named ? withGas(submitted, reason).reasonText() : AgoricReasons.text(reason);
      core.promises().reject(queued.result(), explain(queued, text));
      if (queued.delivery() instanceof Delivery.Create) {
        // Nothing has come to rely on a vat that never started.
        vat.info.set(vat.info.require().notCritical());
      }
      new Endings(core).doom(vat.id, ended.failed(), reason);
    } else {
      new Births(core).complete(vat, queued);
      new OpenCalls(core).awaitAnswer(queued.result());
    }
    core.inputs().dispose(vat, queued);
    core.inputs().touch(vat);
    core.state().routing.set(null);
    core.state().routingFor.set(null);
  }

  /** A transaction is told the cause. A vat hears what it would on Agoric. */
  private CapData whyUndone(VatState vat, Submitted submitted, CapData reason) {
    if (core.inputs().isFromTransaction(submitted.queued())) {
      return withGas(submitted, reason);
    } else if (submitted.queued().delivery() instanceof Delivery.Upgrade) {
      String name = vat.info.require().name();
      core.ledger().console(vat.id, name, "error", "an upgrade failed: " + reason.reasonText());
      return AgoricReasons.UPGRADE_FAILURE;
    }
    return reason.equals(CapData.error(VatFault.ABANDONED))
        ? CapData.error(Router.VAT_TERMINATED)
        : reason;
  }

  /** Names the gas, if that set the limit which a step passed. */
  private CapData withGas(Submitted submitted, CapData reason) {
    long limit = submitted.computronsMax();
    return core.inputs().causeOf(submitted.queued()) instanceof Cause.Bought bought
            && limit < new StepLimits(core).usual(submitted.queued().delivery())
            && VatFault.isOverComputrons(reason.reasonText())
        ? CapData.error(
            "out of gas: the transaction had "
                + bought.gas()
                + ", which with its fee allowed this delivery "
                + limit
                + " computrons; give it more, or automatic gas")
        : reason;
  }

  /** Only whoever created or upgraded the vat is told why it ended; a mere sender is not. */
  private static String explain(Queued queued, String reason) {
    if (queued.answer() == null) {
      return Router.VAT_TERMINATED;
    }
    boolean creating = queued.delivery() instanceof Delivery.Create;
    return (creating ? "Vat Creation Error" : Router.VAT_TERMINATED) + ": " + reason;
  }
}
