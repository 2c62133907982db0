package org.vatchain.app.chain;

import java.util.ArrayDeque;
import java.util.Deque;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.cosmos.tx.TxRun;

/** The gas that is left in a proposal. */
final class GasRoom implements MempoolRule.Room {
  /** How much of it a transaction takes. */
  enum Count {
    /** What it asks for, as in the SDK under a {@code max_gas}. */
    WANTED,
    /** The most that it can use. */
    LIMIT,
    /** What it uses. Only so many are run on trial as it takes to be sure that the next fits. */
    USED
  }

  private final Context trial;
  private final Count count;
  private final Deque<Transaction.Decoded> untried = new ArrayDeque<>();
  private long untriedGas;

  /** The state of {@code trial} is thrown away. */
  GasRoom(Context trial, Count count) {
    this.trial = trial;
    this.count = count;
  }

  @Override
  public boolean fits(Transaction.Decoded tx) {
    while (count == Count.USED && !surelyFits(tx) && !untried.isEmpty()) {
      Transaction.Decoded earliest = untried.remove();
      untriedGas -= gasOf(earliest);
      TxRun.run(earliest, TxEnvironment.IN_A_BLOCK, trial);
    }
    return surelyFits(tx);
  }

  @Override
  public void take(Transaction.Decoded tx) {
    untried.add(tx);
    untriedGas += gasOf(tx);
  }

  private boolean surelyFits(Transaction.Decoded tx) {
    return gasOf(tx) <= trial.blockMeter().gasLeft() - untriedGas;
  }

  private long gasOf(Transaction.Decoded tx) {
    return count == Count.WANTED ? tx.gasWanted() : tx.gasLimit();
  }
}
