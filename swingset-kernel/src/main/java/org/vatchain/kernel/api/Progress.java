package org.vatchain.kernel.api;

/**
 * How far a background phase has got on this node. It is no part of state.
 *
 * @param share of its budget that it has used
 */
public record Progress(long startMicros, double share) {}
