package org.vatchain.kernel.state;

import org.vatchain.worker.protocol.Kref.PromiseRef;

/** A large resolution, and who pays rent for it if the kernel still keeps it after a while. */
public record Lingering(PromiseRef promise, String payer, long sinceSeconds) {}
