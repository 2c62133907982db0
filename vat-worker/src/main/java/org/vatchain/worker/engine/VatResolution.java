package org.vatchain.worker.engine;

/** What a promise settled to, as one vat sees it. */
public record VatResolution(Vref promise, boolean rejected, VatData data) {}
