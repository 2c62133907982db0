package org.vatchain.worker.javavat;

/**
 * Coins of one denomination, in the form that a call brings and that {@code pay} takes.
 *
 * @param amount in decimal, since it may have 256 bits
 */
public record Funds(String denom, String amount) {}
