package org.vatchain.cosmos.sdk;

/** A block's height, and its consensus time in milliseconds since 1970. */
public record BlockTime(long height, long timeMillis) {}
