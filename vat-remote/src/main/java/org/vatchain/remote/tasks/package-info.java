/**
 * The transaction protocol, which makes reliable asynchronous calls out of messages that may be
 * lost, repeated or delayed. Tasks and results are opaque bytes: it knows nothing of vats, nor of
 * any transport.
 *
 * <p>{@link TaskExecutor} is the state machine, {@link Fence} keeps late calls from it, and {@link
 * TaskClient} is the caller that keeps its rules.
 */
@NullMarked
package org.vatchain.remote.tasks;

import org.jspecify.annotations.NullMarked;
