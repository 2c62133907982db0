package org.vatchain.app.agoric;

import com.google.common.collect.ImmutableSet;
import com.google.protobuf.Message;
import java.util.stream.Stream;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.app.swingset.Admission;
import org.vatchain.app.swingset.Prices;
import org.vatchain.app.vstorage.Vstorage;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Mode;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.swingset.MsgProvision;
import org.vatchain.proto.swingset.MsgWalletAction;
import org.vatchain.proto.swingset.MsgWalletSpendAction;

/** Charges for wallets' actions, and takes room for them in the kernel. */
record WalletAdmission(Bank bank) implements AnteStep {
  static final int WAITING_MAX = 1000;

  /** The price of one, in actions, since it gives several vats work. */
  static final long PRICE_ACTIONS = 10;

  private static final ImmutableSet<Class<? extends Message>> MESSAGES =
      ImmutableSet.of(MsgWalletSpendAction.class, MsgWalletAction.class, MsgProvision.class);

  static Stream<Transaction.Signed> actionsOf(Transaction.Decoded tx) {
    return tx.allMessages().filter(each -> MESSAGES.contains(each.message().getClass()));
  }

  /** How much room a transaction needs. A sender with priority can act when there is none. */
  static long room(Transaction.Decoded tx, StateView state) {
    return actionsOf(tx)
        .filter(each -> !(tx.hasSignatureFor(each) && hasPriority(state, each.signer())))
        .count();
  }

  static SdkError full() {
    return ErrorCode.MEMPOOL_FULL.because(
        "at most " + WAITING_MAX + " actions may wait for smart wallets");
  }

  @Override
  public void check(Transaction.Decoded tx, TxEnvironment environment, Context context) {
    long actions = actionsOf(tx).count();
    if (actions == 0) {
      return;
    }
    State state = context.state();
    AgoricModule.requireStack(state);
    // The mempool has a line of its own, and a proposer holds an action back until there is room.
    if (environment.mode() == Mode.DELIVER) {
      long room = room(tx, state);
      if (room > 0 && Bridge.waiting(state) + room > WAITING_MAX) {
        throw full();
      }
      Bridge.setWaiting(state, Bridge.waiting(state) + room);
    }
    Prices prices = Prices.of(state);
    if (tx.allMessages().anyMatch(each -> Admission.isAction(each.message()))) {
      // The fee is spoken for.
      bank.move(context, tx.payer(), Bank.FEE_COLLECTOR, prices.of(actions * PRICE_ACTIONS));
    } else {
      prices.collect(actions * PRICE_ACTIONS, tx, context, bank);
    }
  }

  /** The mempool asks often, and its cache has values but no listings. No gas is paid for it. */
  private static boolean hasPriority(StateView state, Address sender) {
    return Vstorage.NODES.find(state, Wallets.priorityOf(sender).key()).isPresent();
  }
}
