package org.vatchain.cosmos.module;

import com.google.common.collect.Multiset;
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

  /**
   * What a transaction needs of one line.
   *
   * @param line its name, which follows "no room among" in a refusal
   * @param size the room that the transaction takes, which is at most the whole {@code capacity}
   */
  record Place(String line, long capacity, long size) {
    public Place {
      size = Math.min(size, capacity);
    }
  }

  /** Where transactions wait between two blocks. Room in a full line goes to a higher gas price. */
  interface Lines {
    /** The denomination in which gas prices are compared, if the module has one. */
    Optional<String> feeDenom();

    /** Where a transaction would wait, after those that have joined. */
    List<Place> placesOf(Transaction.Decoded tx);

    void join(Transaction.Decoded tx);

    /** Whom it gives work, and how much. At one price, a proposal serves those in turn. */
    Multiset<String> workOf(Transaction.Decoded tx);
  }

  /** Why a transaction may not enter the mempool, or stay in it. */
  Optional<SdkError> refusal(Transaction.Decoded tx, StateView committed);

  Lines linesAfter(StateView committed);

  List<Room> roomsAfter(StateView committed);

  /** Whether this node could run a block that holds the transaction. */
  boolean canRun(Transaction.Decoded tx);
}
