package org.vatchain.app.swingset;

import com.google.common.collect.Iterables;
import java.util.List;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cdp.Cdp;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Report;
import org.vatchain.modules.bank.Bank;

/** The host's side of one kernel step: it mirrors each round's reports, and answers them. */
final class KernelStep {
  private final Context context;
  private final Bank bank;
  private final OutcomeEvents events;
  private final HostServices services;

  private KernelStep(Context context, Bank bank, Bridge bridge) {
    this.context = context;
    this.bank = bank;
    events = new OutcomeEvents(context);
    services = new HostServices(context, bank, bridge);
  }

  /** Gives the kernel the posted actions. What is posted by its end is for the next step. */
  static BlockOutput run(Context context, Bank bank, Bridge bridge, KernelPort kernel, long step) {
    Purchases.settleTheRest(context);
    BlockTime time = context.block();
    Block opening = new Block(time.height(), time.timeMillis(), context.collect(Action.class));
    KernelStep host = new KernelStep(context, bank, bridge);
    Cdp.Collected<BlockOutput> collected = kernel.run(step, opening, host::answer);
    BlockOutput output = collected.output();
    host.finish(output);
    Mirror.KERNEL.set(
        context.state(), new Mirror.KernelState(step, collected.hash(), output.backlog()));
    return output;
  }

  private List<Action> answer(List<Report> round) {
    round.forEach(this::follow);
    // Only now, so that a vat can spend what a call in this round has brought it.
    Iterables.filter(round, Report.Request.class).forEach(services::serve);
    return context.collect(Action.class);
  }

  private void finish(BlockOutput output) {
    List<List<Report>> parts = output.parts();
    parts.get(parts.size() - 1).forEach(this::follow);
    events.keepTheRest();
    Outcomes.age(context, output.reports());
    services.finish();
    BundleStream.publish(context);
    Mirror.INBOUND_LENGTH.set(context.state(), output.inboundLength());
  }

  private void follow(Report report) {
    if (report instanceof Report.Settled settled) {
      Outcomes.settle(context, bank, settled, events);
    } else if (report instanceof Report.Accepted accepted) {
      Outcomes.accept(context, bank, accepted.id());
    } else if (report instanceof Report.BridgeWaiting waiting) {
      Bridge.setWaiting(context.state(), waiting.count());
    } else {
      Mirror.follow(context, report);
      Billing.follow(context, report);
    }
  }
}
