package org.vatchain.kernel.timer;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Resolver;

/**
 * Something that is to happen at a time. It wakes a handler or settles a resolver; with neither, it
 * only stands for a notifier under its token.
 *
 * @param time when it is due, or null while a repeating handler is still busy with its last wake
 * @param series for a repeater or a notifier, the times that it keeps to
 * @param token what cancels it
 */
record Event(
    @Nullable BigInteger time,
    @Nullable Presence handler,
    @Nullable Resolver resolver,
    @Nullable Series series,
    @Nullable CancelToken token) {
  Event at(@Nullable BigInteger seconds) {
    return new Event(seconds, handler, resolver, series, token);
  }
}
