package org.vatchain.worker.javavat;

import org.vatchain.worker.engine.Vref;

/**
 * A result that another vat will give. It can be watched, or returned as a call's answer, in the
 * delivery that brought it; it cannot be stored or sent.
 */
public record Promise(Vref vref) {}
