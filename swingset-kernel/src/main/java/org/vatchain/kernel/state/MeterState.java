package org.vatchain.kernel.state;

/** The computrons that the vats of one meter may still spend. */
public record MeterState(boolean unlimited, long remaining, long threshold) {}
