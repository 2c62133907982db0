package org.vatchain.modules.auth;

import org.jspecify.annotations.Nullable;
import org.vatchain.cosmos.crypto.PublicKey;

/** An account. Its key is unknown until it first signs, and kept apart if it is a multisig. */
public record Account(long number, long sequence, @Nullable PublicKey key) {}
