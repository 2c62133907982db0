package org.vatchain.kernel.state;

import org.jspecify.annotations.Nullable;
import org.vatchain.worker.protocol.VatId;

/**
 * Whose messages wait where.
 *
 * @param party as {@link VatState#party} names it
 * @param receiver null for those that wait for a promise, or for a service's answer
 */
public record Route(String party, @Nullable VatId receiver) {}
