package org.vatchain.kernel.rules;

import com.google.common.primitives.Longs;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.state.Fifo;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.VatId;

/**
 * Decides what the kernel does next, so that a budget measures parallel time.
 *
 * <p>Each vat has a virtual clock, in computrons. A step starts at the later of that clock and the
 * time at which its input was produced, and the earliest start is collected next. A phase ends when
 * no step can start before its horizon, or when all vats together have spent the budget once for
 * each lane. A vat that has run long waits for the others to catch up, so none starves another.
 */
final class Scheduler {
  /** The bounded share of one phase for clearing ended vats. */
  private static final int CLEARING_BATCHES_MAX = 32;

  /** Among equals a transaction goes first, so that no crowd of new vats can keep it waiting. */
  private record Turn(long start, boolean forTransaction, VatId vat) {
    static final Comparator<Turn> EARLIEST_FIRST =
        Comparator.comparingLong(Turn::start)
            .thenComparing(turn -> !turn.forTransaction)
            .thenComparing(Turn::vat);
  }

  /** Where a phase ends: in virtual time, and in the block's total of computrons. */
  record Budget(long horizon, long spentMax) {}

  private final Core core;
  private final KernelState state;
  private final Router router;
  private final Outputs outputs;
  private final Inbound inbound;
  private final Endings endings;
  private final Windows windows;
  private final VatTurns vatTurns;
  private final BridgeLines bridgeLines;

  /** The first step in each window that is not empty. */
  private final NavigableSet<Turn> turns = new TreeSet<>(Turn.EARLIEST_FIRST);

  private final Map<VatId, Turn> turnsByVat = new HashMap<>();

  private int clearingBatchesLeft;
  private boolean hasBridged;

  Scheduler(Core core, Router router, Inbound inbound) {
    this.core = core;
    this.router = router;
    this.inbound = inbound;
    state = core.state();
    outputs = new Outputs(core, router);
    endings = new Endings(core);
    windows = new Windows(core);
    vatTurns = new VatTurns(core, outputs);
    bridgeLines = new BridgeLines(core);
    state.busy.allKeys().forEach(vat -> core.inputs().touch(state.vat(vat)));
  }

  /**
   * Goes on with what earlier blocks left. It always gets to the earliest step, however late.
   *
   * @param progress hears, as each turn starts, what share of the budget is used
   */
  void runBackground(DoubleConsumer progress) {
    if (state.routing.get() == null) {
      reschedule();
    }
    if (!turns.isEmpty()) {
      state.now.raiseTo(turns.first().start);
    }
    long computrons = state.params.require().backgroundComputrons();
    Budget budget = budgetOf(computrons);
    run(budget, () -> progress.accept(1 - (double) leftOf(budget) / computrons));
  }

  /**
   * Prepares for a round's actions, and says whether all is quiet. No vat then has to wait for its
   * past work.
   */
  boolean beginRound() {
    boolean quiet = isIdle();
    if (quiet) {
      state.now.raiseTo(state.latest.get());
    }
    if (state.routing.get() == null) {
      state.readyAt.set(state.now.get());
    }
    return quiet;
  }

  /** Leaves all that is still to do in state, and as much of it as can be in the windows. */
  void endBlock() {
    vatTurns.endBlock();
    if (state.routing.get() == null) {
      reschedule();
    } else {
      windows.postponeFilling();
    }
  }

  /** What waits for funds, or for the host, is nothing to do. */
  boolean isIdle() {
    if (state.routing.get() != null) {
      return false;
    }
    reschedule();
    return turns.isEmpty()
        && state.resolved.isEmpty()
        && state.doomed.isEmpty()
        && state.ended.isEmpty()
        && state.inbound.isEmpty()
        && state.priorityInbound.isEmpty()
        && state.bridgeTurns.isEmpty();
  }

  Budget budgetOf(long computrons) {
    clearingBatchesLeft = CLEARING_BATCHES_MAX;
    return new Budget(
        state.now.get() + computrons,
        core.ledger().computrons() + computrons * state.params.require().lanes());
  }

  void run(Budget budget) {
    run(budget, () -> {});
  }

  private void run(Budget budget, Runnable beforeTurn) {
    boolean progressed = true;
    while (progressed && core.ledger().computrons() < budget.spentMax) {
      progressed =
          router.forwardWaitingMessage()
              || outputs.routeNext()
              || endings.endNext()
              || clearEndedVat()
              || admit()
              || admitBridged()
              || collectBefore(budget.horizon, beforeTurn);
    }
  }

  /** The computrons to the nearer of a budget's two ends, for one lane. */
  private long leftOf(Budget budget) {
    long unspent = budget.spentMax - core.ledger().computrons();
    return Math.min(budget.horizon - state.now.get(), unspent / state.params.require().lanes());
  }

  private boolean clearEndedVat() {
    if (clearingBatchesLeft == 0 || !endings.clearNext()) {
      return false;
    }
    clearingBatchesLeft--;
    return true;
  }

  private boolean admit() {
    Fifo<Action> queue = state.priorityInbound.isEmpty() ? state.inbound : state.priorityInbound;
    if (queue.isEmpty()) {
      return false;
    }
    state.readyAt.set(state.now.get());
    inbound.admit(queue.remove());
    return true;
  }

  /** Each block admits one in any case, so that no busy contract can shut the wallets out. */
  private boolean admitBridged() {
    if (state.bridgeTurns.isEmpty()) {
      return false;
    }
    reschedule();
    if (hasBridged && !BridgeLines.haveRoom(turns.stream().map(turn -> state.vat(turn.vat)))) {
      return false;
    }
    hasBridged = true;
    state.readyAt.set(state.now.get());
    inbound.admit(bridgeLines.takeNext());
    return true;
  }

  private boolean collectBefore(long horizon, Runnable beforeTurn) {
    reschedule();
    if (!state.doomed.isEmpty()) {
      // Filling the windows has come to a vat's end, which goes first.
      return true;
    } else if (turns.isEmpty() || turns.first().start >= horizon) {
      return false;
    }
    Turn turn = turns.first();
    VatState vat = state.vat(turn.vat);
    state.now.raiseTo(turn.start);
    beforeTurn.run();
    long end = turn.start + vatTurns.take(vat);
    vat.clock.set(end);
    state.latest.raiseTo(end);
    state.readyAt.set(end);
    return true;
  }

  private boolean isReady(VatState vat) {
    return vat.isAlive()
        && !vat.window.isEmpty()
        && (vat.awaitsHost.get() == null || core.inputs().isOrder(vat.window.get(0).queued()));
  }

  private void reschedule() {
    for (VatState vat : windows.fillAll()) {
      Turn former = turnsByVat.remove(vat.id);
      if (former != null) {
        turns.remove(former);
      }
      if (isReady(vat)) {
        windows.resume(vat);
        Queued next = vat.window.get(0).queued();
        // One that has had to wait gains no lead by it.
        long start = Longs.max(vat.clock.get(), next.readyAt(), state.now.get());
        Turn turn = new Turn(start, core.inputs().isFromTransaction(next), vat.id);
        turns.add(turn);
        turnsByVat.put(vat.id, turn);
        state.busy.put(vat.id, true);
      } else {
        state.busy.remove(vat.id);
      }
    }
  }
}
