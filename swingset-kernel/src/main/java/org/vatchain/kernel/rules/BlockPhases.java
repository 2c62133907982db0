package org.vatchain.kernel.rules;

import static com.google.common.base.Preconditions.checkState;

import java.util.List;
import java.util.Map;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.state.KernelState;

/** One kernel step, in its two phases. */
public final class BlockPhases {
  private final Core core;
  private final Inbound inbound;
  private final Scheduler scheduler;

  /** {@code services} gives the kernel's own objects, by their kind. */
  public BlockPhases(Core core, Map<String, Service> services) {
    this.core = core;
    Router router = new Router(core, services::get);
    inbound = new Inbound(core, router);
    scheduler = new Scheduler(core, router, inbound);
  }

  /** The first phase. It does not depend on the new block, so it can run while validators vote. */
  public void runBackground() {
    if (core.state().version.get() < Migrations.VERSION) {
      Migrations.migrateKernel(core);
    }
    if (core.state().params.get() != null) {
      scheduler.runBackground();
    }
  }

  /** The second phase: the block's time and actions, with a small budget. */
  public BlockOutput runForeground(Block block) {
    KernelState state = core.state();
    state.timeMillis.raiseTo(block.timeMillis());
    KernelParams nextParams = null;
    core.ledger().beginForeground();
    scheduler.beginForeground();
    new Alarm(core).ringIfDue();
    new OpenCalls(core).expire();
    new Bundles(core).deleteDue(block.height());
    new Pauses(core).collectRent();
    for (Action action : block.actions()) {
      checkState(
          (action instanceof Action.Genesis) == (state.params.get() == null),
          "genesis must be the first action, and only that");
      if (action instanceof Action.Genesis genesis) {
        new FirstVats(core, inbound, scheduler).run(genesis);
      } else if (action instanceof Action.SetParams change) {
        nextParams = change.params();
      } else {
        inbound.accept(action, block.height());
      }
    }
    scheduler.runForeground();
    boolean allServed = new Requests(core).serve();
    scheduler.endBlock();
    boolean idle = scheduler.isIdle() && allServed;
    if (nextParams != null) {
      state.params.set(nextParams);
    }
    BlockOutput output = core.ledger().close(state, idle);
    state.flush();
    return output;
  }

  /** The steps that both phases have collected. */
  public List<BlockTrace.Step> trace() {
    return core.ledger().trace();
  }
}
