package org.vatchain.app.auth;

import org.jspecify.annotations.Nullable;
import org.vatchain.app.crypto.PublicKey;

/** An account. Its key is unknown until it first signs. */
public record Account(long number, long sequence, @Nullable PublicKey key) {}
