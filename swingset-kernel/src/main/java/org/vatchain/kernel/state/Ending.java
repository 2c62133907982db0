package org.vatchain.kernel.state;

import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.VatId;

/** Why a vat ends: with a completion value, or with the reason for its failure. */
public record Ending(VatId vat, boolean failed, CapData reason) {}
