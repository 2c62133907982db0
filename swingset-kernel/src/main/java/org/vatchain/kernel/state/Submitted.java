package org.vatchain.kernel.state;

import org.vatchain.worker.protocol.VatInput;

/** A delivery in a vat's window, whose input can no longer change. */
public record Submitted(Queued queued, long timeMillis, long computronsMax) {
  public VatInput input() {
    return new VatInput(timeMillis, computronsMax, queued.delivery());
  }
}
