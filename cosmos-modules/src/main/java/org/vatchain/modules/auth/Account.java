package org.vatchain.modules.auth;

import org.jspecify.annotations.Nullable;
import org.vatchain.cosmos.crypto.PublicKey;

/** An account. Its key is unknown until it first signs. */
public record Account(long number, long sequence, @Nullable PublicKey key) {}
