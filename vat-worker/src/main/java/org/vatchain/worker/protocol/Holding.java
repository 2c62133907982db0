package org.vatchain.worker.protocol;

/** A reference, and how a vat now holds it. */
public record Holding(Kref kref, Hold hold) {}
