package org.vatchain.cdp.store;

import org.vatchain.cdp.Hash;

/** An immutable file, such as a base or a heap snapshot, by its uncompressed hash and size. */
public record Checkpoint(Hash hash, long size) {}
