package org.vatchain.cosmos.tx;

/** A check before a transaction's messages. If one refuses, the transaction changes nothing. */
public interface AnteStep {
  /** The Cosmos SDK's order, which decides the error of a transaction with several faults. */
  enum Stage {
    /** What the transaction says of itself: its size, memo and deadline. */
    FORM,
    /** Whether there is room for the work that it brings. */
    ADMISSION,
    FEE,
    SIGNATURES
  }

  /** The context's state charges no gas, so that a simulation, which has no fee, costs the same. */
  void check(Transaction.Decoded tx, TxEnvironment environment, Context context);
}
