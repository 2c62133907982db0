package org.vatchain.worker.protocol;

/**
 * The input of one step of a vat.
 *
 * @param timeMillis the consensus time when the step entered the vat's window
 * @param computronsMax the meter's limit
 */
public record VatInput(long timeMillis, long computronsMax, Delivery delivery) {}
