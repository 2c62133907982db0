package org.vatchain.app.vstorage;

import com.google.common.primitives.Ints;

/**
 * How many nodes one block's requests may remove. A request counts the same against the block
 * whatever it removes, so a vat could otherwise have millions of nodes go at once, each with an
 * event.
 */
public final class RemovalBudget {
  private static final int BLOCK_NODES = 10_000;
  private static final int REQUEST_NODES_MAX = 1000;

  /** So that no vat can stop another's removals. */
  private static final int REQUEST_NODES_MIN = 4;

  private int left = BLOCK_NODES;

  /** For the next request. */
  int allowance() {
    return Ints.constrainToRange(left, REQUEST_NODES_MIN, REQUEST_NODES_MAX);
  }

  void spend() {
    left--;
  }
}
