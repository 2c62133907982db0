package org.vatchain.kernel.state;

import org.vatchain.worker.protocol.VatId;

/** The tables of a named vat for all that was made through its own vatAdmin service. */
public final class Family {
  public final KernelMap<VatId, Boolean> children;
  public final Counter childCount;

  public final KernelMap<Long, Boolean> meters;
  public final Counter meterCount;

  /** Children that have work to do, and wait for a seat. Some may have ended since. */
  public final Fifo<VatId> line;

  /** For each free seat, the virtual time at which it was left. */
  public final Fifo<Long> freeSeats;

  Family(Namespace keys) {
    children = keys.table("child", VatId.class, Boolean.class);
    childCount = keys.counter("children");
    meters = keys.table("meter", Long.class, Boolean.class);
    meterCount = keys.counter("meters");
    line = keys.fifo("line", VatId.class);
    freeSeats = keys.fifo("seats", Long.class);
  }
}
