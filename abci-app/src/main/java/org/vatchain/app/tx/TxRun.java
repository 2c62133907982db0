package org.vatchain.app.tx;

import com.google.protobuf.Any;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.vatchain.app.proto.abci.ExecTxResult;
import org.vatchain.app.proto.tx.TxMsgData;
import org.vatchain.app.sdk.ErrorCode;
import org.vatchain.app.sdk.Events;
import org.vatchain.app.sdk.GasMeter;
import org.vatchain.app.sdk.MessageContext;
import org.vatchain.app.sdk.Refusal;
import org.vatchain.app.store.Overlay;
import org.vatchain.app.store.State;
import org.vatchain.app.swingset.Outcomes;
import org.vatchain.kernel.api.Action;

/**
 * One run of a transaction. If its checks fail it changes nothing. If a message fails, all messages
 * are undone, and the fee and the sequences stay taken.
 */
public final class TxRun {
  private final Transaction.Decoded tx;
  private final TxEnvironment environment;
  private final GasMeter gas;
  private final Events events = new Events();

  private TxRun(Transaction.Decoded tx, TxEnvironment environment) {
    this.tx = tx;
    this.environment = environment;
    long limit = tx.authInfo().getFee().getGasLimit();
    this.gas = new GasMeter(environment.mode() == Mode.SIMULATE ? Long.MAX_VALUE : limit);
  }

  /** Runs a transaction on {@code state}. If it succeeds, {@code actions} gets what it queued. */
  public static ExecTxResult run(
      Transaction transaction, TxEnvironment environment, State state, Consumer<Action> actions) {
    if (transaction instanceof Transaction.Decoded tx) {
      return new TxRun(tx, environment).run(state, actions);
    }
    return refusal(((Transaction.Malformed) transaction).refusal());
  }

  /** The result of a transaction that was refused before it ran. */
  public static ExecTxResult refusal(Refusal refusal) {
    return refused(refusal).build();
  }

  private ExecTxResult run(State state, Consumer<Action> actions) {
    ExecTxResult.Builder result = ExecTxResult.newBuilder();
    try {
      runAnte(state);
      if (!environment.mode().isForMempool()) {
        result.setData(runMessages(state, actions).toByteString());
      }
    } catch (Refusal refusal) {
      result = refused(refusal);
    }
    return result
        .setGasWanted(tx.authInfo().getFee().getGasLimit())
        .setGasUsed(gas.used())
        .addAllEvents(events.toList())
        .build();
  }

  private void runAnte(State state) {
    Overlay changes = new Overlay(state);
    Events emitted = new Events();
    new Ante(tx, environment, changes, gas, emitted).run();
    changes.applyTo(state);
    events.addAll(emitted);
  }

  private TxMsgData runMessages(State state, Consumer<Action> actions) {
    Overlay changes = new Overlay(state);
    State metered = gas.metering(changes);
    Events emitted = new Events();
    List<Action> queued = new ArrayList<>();
    TxMsgData.Builder data = TxMsgData.newBuilder();
    for (int index = 0; index < tx.messages().size(); index++) {
      Transaction.Signed each = tx.messages().get(index);
      Events own = new Events();
      own.emit(
          "message",
          "action",
          each.type().url(),
          "sender",
          each.signer(),
          "module",
          each.type().module());
      String actionId = Outcomes.actionId(tx.hash(), index);
      MessageContext context =
          new MessageContext(
              metered, gas, own, environment.block(), each.signer(), actionId, queued::add);
      try {
        data.addMsgResponses(Any.pack(each.type().run(each.message(), context), "/"));
      } catch (Refusal refusal) {
        throw refusal.code() == ErrorCode.OUT_OF_GAS
            ? refusal
            : new Refusal(
                refusal.code(),
                "failed to execute message; message index: " + index + ": " + refusal.log());
      }
      emitted.addMessage(index, own);
    }
    changes.applyTo(state);
    events.addAll(emitted);
    queued.forEach(actions);
    return data.build();
  }

  private static ExecTxResult.Builder refused(Refusal refusal) {
    return ExecTxResult.newBuilder()
        .setCode(refusal.code().number())
        .setCodespace(refusal.code().codespace())
        .setLog(refusal.log());
  }
}
