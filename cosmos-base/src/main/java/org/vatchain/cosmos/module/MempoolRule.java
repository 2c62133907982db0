package org.vatchain.cosmos.module;

import java.util.List;
import java.util.Optional;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;

/**
 * What a node keeps out of its mempool and its proposals, though a block may hold it. None of this
 * decides a transaction's result.
 */
public interface MempoolRule {
  /** What is left of a limit while one proposal is put together. */
  interface Room {
    boolean fits(Transaction.Decoded tx);

    void take(Transaction.Decoded tx);
  }

  /** Why a transaction may not enter the mempool, or stay in it. */
  Optional<SdkError> refusal(Transaction.Decoded tx, StateView committed);

  List<Room> roomsAfter(StateView committed);

  /** Whether this node could run a block that holds the transaction. */
  boolean canRun(Transaction.Decoded tx);
}
