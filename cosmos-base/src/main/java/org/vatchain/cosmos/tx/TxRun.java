package org.vatchain.cosmos.tx;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Optional;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.sdk.GasMeter;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.tx.TxMsgData;

/**
 * One run of a transaction. If its checks fail it changes nothing. If a message fails, all messages
 * are undone, and the fee and the sequences stay taken.
 */
public final class TxRun {
  private final Transaction.Decoded tx;
  private final TxEnvironment environment;
  private final Context block;
  private final GasMeter gas;
  private final Events events = new Events();

  private TxRun(Transaction.Decoded tx, TxEnvironment environment, Context block) {
    this.tx = tx;
    this.environment = environment;
    this.block = block;
    this.gas =
        new GasMeter(
            environment.mode() == Mode.SIMULATE ? environment.simulationGasMax() : tx.gasLimit());
  }

  /** Runs a transaction in the block that it is in, or the earliest that it could be in. */
  @CanIgnoreReturnValue
  public static ExecTxResult run(
      Transaction transaction, TxEnvironment environment, Context block) {
    if (transaction instanceof Transaction.Malformed malformed) {
      return refusal(malformed.refusal());
    } else if (transaction instanceof Transaction.Proposed proposed) {
      return runProposed(proposed, environment, block);
    } else if (block.blockMeter().gasLeft() <= 0) {
      return refusal(ErrorCode.OUT_OF_GAS.because("no block gas left to run tx"));
    }
    return new TxRun((Transaction.Decoded) transaction, environment, block).run();
  }

  /** The result of a transaction that was refused before it ran. */
  public static ExecTxResult refusal(SdkError refusal) {
    return refused(refusal).build();
  }

  private static ExecTxResult runProposed(
      Transaction.Proposed tx, TxEnvironment environment, Context block) {
    if (environment.mode() != Mode.DELIVER) {
      return refusal(ErrorCode.UNAUTHORIZED.because("only a block's proposer may send this"));
    }
    try {
      tx.kind().run(tx.message(), block);
      return ExecTxResult.getDefaultInstance();
    } catch (SdkError refusal) {
      return refusal(refusal);
    }
  }

  private ExecTxResult run() {
    ExecTxResult.Builder result = ExecTxResult.newBuilder();
    try {
      block.blockMeter().checkGasWanted(tx.gasWanted());
      block.atomically(events, this::runAnte);
      if (!environment.mode().isForMempool()) {
        result.setData(block.atomically(events, this::runMessages).toByteString());
      }
    } catch (SdkError refusal) {
      result = refused(blockOverrun().orElse(refusal));
    }
    block.blockMeter().useGas(gas.usedToLimit());
    return result
        .setGasWanted(tx.gasWanted())
        .setGasUsed(gas.used())
        .addAllEvents(events.toList())
        .build();
  }

  @CanIgnoreReturnValue
  private Context runAnte(Context.Work work) {
    Context context = new Context(scope(false), work, Text.hex(tx.hash()));
    block.rules().ante().forEach(step -> step.check(tx, environment, context));
    return context;
  }

  private TxMsgData runMessages(Context.Work work) {
    TxMsgData.Builder data = TxMsgData.newBuilder();
    for (int index = 0; index < tx.messages().size(); index++) {
      Transaction.Signed each = tx.messages().get(index);
      Events own = new Events();
      own.emit(
          "message", "action", each.type().url(), "sender", each.signer(), "module", each.module());
      MessageContext context =
          new MessageContext(
              scope(true),
              new Context.Work(work.state(), own, work.posted()),
              MessageContext.idOf(tx.hash(), index),
              each.signer());
      try {
        data.addMsgResponses(each.type().run(each.message(), context));
      } catch (SdkError refusal) {
        throw refusal.code().equals(ErrorCode.OUT_OF_GAS)
            ? refusal
            : new SdkError(
                refusal.code(),
                "failed to execute message; message index: " + index + ": " + refusal.log());
      }
      work.events().addMessage(index, own);
    }
    Context after = new Context(scope(false), work, Text.hex(tx.hash()));
    block.rules().post().forEach(step -> step.finish(tx, environment, after));
    Optional<SdkError> overrun = blockOverrun();
    if (overrun.isPresent()) {
      throw overrun.get();
    }
    return data.build();
  }

  /** As in the SDK, this undoes the messages, and hides any other error. */
  private Optional<SdkError> blockOverrun() {
    return environment.mode() == Mode.DELIVER && gas.usedToLimit() > block.blockMeter().gasLeft()
        ? Optional.of(GasMeter.outOfGas("block gas meter", tx.gasWanted(), gas.used()))
        : Optional.empty();
  }

  private Context.Scope scope(boolean chargesForState) {
    return new Context.Scope(
        block.rules(), block.block(), block.blockMeter(), gas, chargesForState);
  }

  private static ExecTxResult.Builder refused(SdkError refusal) {
    return ExecTxResult.newBuilder()
        .setCode(refusal.code().number())
        .setCodespace(refusal.code().codespace())
        .setLog(refusal.log());
  }
}
