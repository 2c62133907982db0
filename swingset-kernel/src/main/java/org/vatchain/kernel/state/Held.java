package org.vatchain.kernel.state;

import org.vatchain.worker.protocol.VatId;

/** A message that was taken out of a vat's queue, because its sender is paused. */
public record Held(VatId vat, Queued queued) {}
