package org.vatchain.kernel.rules;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.KernelState;

/**
 * One kernel step, in its two phases. The second has rounds, between which the host answers what
 * vats have asked of it.
 */
public final class BlockPhases {
  /** Later rounds only take the host's answers in. */
  private static final int ROUNDS_MAX = 32;

  /**
   * What a quiet block may spend on work that needs the host, as a part of one delivery's limit.
   */
  private static final int QUIET_BUDGET_PARTS = 4;

  private final Core core;
  private final KernelState state;
  private final Inbound inbound;
  private final Scheduler scheduler;
  private final Requests requests;

  private int roundsRun;
  private @Nullable FirstVats genesis;
  private Scheduler.@Nullable Budget budget;
  private boolean hasQuietBudget;
  private long servedComputrons;
  private @Nullable KernelParams nextParams;

  /** {@code services} gives the kernel's own objects, by their kind. */
  public BlockPhases(Core core, Map<String, Service> services) {
    this.core = core;
    state = core.state();
    Router router = new Router(core, services::get);
    inbound = new Inbound(core, router);
    scheduler = new Scheduler(core, router, inbound);
    requests = new Requests(core);
  }

  /**
   * The first phase. It does not depend on the new block, so it can run while validators vote.
   *
   * @param progress hears, as each turn starts, what share of the budget is used
   */
  public void runBackground(DoubleConsumer progress) {
    if (state.version.get() < Migrations.VERSION) {
      Migrations.migrateKernel(core);
    }
    if (state.params.get() != null) {
      scheduler.runBackground(progress);
    }
  }

  /** Runs those of the block's rounds that have not run yet. */
  public void runRounds(Block block) {
    for (List<Action> actions : Iterables.skip(block.rounds(), roundsRun)) {
      runRound(block.with(actions));
    }
  }

  /** Runs the next round, which is given as a block of its actions alone, and gives its reports. */
  @CanIgnoreReturnValue
  public List<Report> runRound(Block round) {
    work(round);
    roundsRun++;
    return core.ledger().endRound();
  }

  /** Ends the step, once all its rounds have run. */
  public BlockOutput finish() {
    scheduler.endBlock();
    boolean idle = scheduler.isIdle() && requests.areAllServed();
    if (nextParams != null) {
      state.params.set(nextParams);
    }
    new BridgeLines(core).reportLength();
    BlockOutput output = core.ledger().close(state, idle);
    state.flush();
    return output;
  }

  /** The steps that both phases have collected. */
  public List<BlockTrace.Step> trace() {
    return core.ledger().trace();
  }

  private void work(Block round) {
    List<Action> actions = round.actions();
    boolean quiet = scheduler.beginRound();
    if (roundsRun == 0) {
      begin(round);
    }
    actions.forEach(action -> accept(action, round.height()));
    if (genesis != null && genesis.hasPhasesLeft()) {
      genesis.runUntilQuiet();
      requests.serve(Long.MAX_VALUE);
    } else if (roundsRun < ROUNDS_MAX) {
      scheduler.run(budgetFor(quiet && actions.stream().anyMatch(BlockPhases::leadsToRequests)));
      servedComputrons += requests.serve(params().backgroundComputrons() - servedComputrons);
    }
  }

  private void begin(Block block) {
    state.timeMillis.raiseTo(block.timeMillis());
    core.ledger().beginForeground();
    if (state.params.get() == null) {
      genesis = new FirstVats(core, inbound, scheduler);
    }
    new Alarm(core).ringIfDue();
    new OpenCalls(core).expire();
    new Bundles(core).deleteDue(block.height());
    new Pauses(core).collectRent();
  }

  private void accept(Action action, long height) {
    checkState(
        (action instanceof Action.Genesis || action instanceof Action.OpenBridge)
            == (state.params.get() == null),
        "a chain begins with its genesis, and has only one");
    if (action instanceof Action.OpenBridge opening) {
      requireNonNull(genesis).openBridge(opening);
    } else if (action instanceof Action.Genesis first) {
      requireNonNull(genesis).start(first);
    } else if (action instanceof Action.SetParams change) {
      nextParams = change.params();
    } else {
      inbound.accept(action, height);
    }
  }

  /**
   * The rounds share one small budget, since voting waits for them. But work that needs the host
   * cannot go on during voting, so a kernel that has nothing else to do gives it more, once.
   */
  private Scheduler.Budget budgetFor(boolean onlyHostBoundWork) {
    long usual = params().foregroundComputrons();
    if (onlyHostBoundWork && !hasQuietBudget) {
      hasQuietBudget = true;
      long quiet = params().deliveryComputronsMax() / QUIET_BUDGET_PARTS;
      budget = scheduler.budgetOf(Math.max(usual, quiet));
    } else if (budget == null) {
      budget = scheduler.budgetOf(usual);
    }
    return budget;
  }

  /** A vat that the host has answered is likely to ask again, and a wallet always asks. */
  private static boolean leadsToRequests(Action action) {
    return action instanceof Action.Answer || action instanceof Action.Bridged;
  }

  private KernelParams params() {
    return state.params.require();
  }
}
