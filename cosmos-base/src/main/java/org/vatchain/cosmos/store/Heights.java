package org.vatchain.cosmos.store;

/**
 * The heights that a store retains. All are 0 before its first commit.
 *
 * @param peak the greatest that it ever committed, which a rollback leaves above {@code latest}
 */
public record Heights(long oldest, long latest, long peak) {}
