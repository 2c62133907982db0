package org.vatchain.cosmos.tx;

/** What follows a transaction's messages, if all of them succeed. It is undone along with them. */
public interface PostStep {
  /** The context holds what the messages have posted, and its state charges no gas. */
  void finish(Transaction.Decoded tx, TxEnvironment environment, Context context);
}
