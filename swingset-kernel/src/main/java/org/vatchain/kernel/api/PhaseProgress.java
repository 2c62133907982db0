package org.vatchain.kernel.api;

/**
 * How far a background phase had got on this node when its latest turn started. It is no part of
 * state.
 *
 * @param micros how long it had run
 * @param share of its budget that it had used
 */
public record PhaseProgress(long micros, double share) {}
