package org.vatchain.kernel.rules;

import java.util.stream.Stream;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.Fifo;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatState;

/**
 * Where actions for the bridge wait. One of them causes a hundred deliveries in vats that pay no
 * bills, so they enter only as those vats catch up, and their senders take turns.
 */
record BridgeLines(Core core) {
  private static final int LINE_LENGTH_MAX = 64;

  /** Enough to keep all of the stack's vats busy. More would only make each action slower. */
  private static final int DELIVERIES_WAITING_MAX = 48;

  /** Whether the stack, among these busy vats, could take another action. */
  static boolean haveRoom(Stream<VatState> busy) {
    return busy.filter(BridgeLines::isOfStack).mapToLong(VatState::inputCount).sum()
        < DELIVERIES_WAITING_MAX;
  }

  void add(Action.Bridged action) {
    KernelState state = core.state();
    Fifo<Action.Bridged> line = state.bridgeLine(action.sender());
    if (line.isEmpty() && action.precedence() == Action.Precedence.URGENT) {
      state.priorityInbound.add(action);
      return;
    } else if (line.size() == LINE_LENGTH_MAX) {
      String reason = "the sender has " + LINE_LENGTH_MAX + " actions waiting";
      core.ledger().report(new Report.Settled(action.id(), false, reason));
      return;
    } else if (line.isEmpty()) {
      state.bridgeTurns.add(action.sender());
    }
    line.add(action);
    state.bridgeWaiting.add(1);
  }

  /** A blocking action stays at the front of its line, which has no turn until it has settled. */
  Action.Bridged takeNext() {
    KernelState state = core.state();
    String sender = state.bridgeTurns.remove();
    Action.Bridged action = state.bridgeLine(sender).get(0);
    if (action.precedence() == Action.Precedence.BLOCKING) {
      state.blockedSenders.insert(action.id(), sender);
    } else {
      moveUp(state, sender);
    }
    return action;
  }

  /** Hears that the host's action with this id has settled. */
  static void unblock(KernelState state, String id) {
    String sender = state.bridgeWaiting.get() == 0 ? null : state.blockedSenders.remove(id);
    if (sender != null) {
      moveUp(state, sender);
    }
  }

  void reportLength() {
    KernelState state = core.state();
    if (state.bridgeOwner.get() != null) {
      core.ledger().report(new Report.BridgeWaiting(state.bridgeWaiting.get()));
    }
  }

  private static void moveUp(KernelState state, String sender) {
    Fifo<Action.Bridged> line = state.bridgeLine(sender);
    line.remove();
    state.bridgeWaiting.add(-1);
    if (!line.isEmpty()) {
      state.bridgeTurns.add(sender);
    }
  }

  /** A deployed vat and its children are not, so that their work holds up no wallet. */
  private static boolean isOfStack(VatState vat) {
    return !vat.info.require().named() && vat.payer.get() == null && vat.parent.get() == null;
  }
}
