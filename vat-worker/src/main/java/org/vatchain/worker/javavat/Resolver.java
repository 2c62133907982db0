package org.vatchain.worker.javavat;

import org.jspecify.annotations.Nullable;
import org.vatchain.worker.engine.Vref;

/**
 * The right to answer a call later. It can be stored, but not sent. An upgrade rejects the call.
 */
public record Resolver(@Nullable Vref vref) {}
