package org.vatchain.cosmos.tx;

/** Why a transaction is being run. */
public enum Mode {
  /** For the mempool: all checks, with this node's gas price, and no messages. */
  CHECK,
  /** For the mempool again, after a block: as before, but signatures are known to be good. */
  RECHECK,
  /** To estimate gas: no price or signatures, and the node's limit in place of its own. */
  SIMULATE,
  /** In a block. */
  DELIVER;

  public boolean isForMempool() {
    return this == CHECK || this == RECHECK;
  }
}
