package org.vatchain.kernel.timer;

import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Refusal;

/**
 * Any remotable, by which events are cancelled.
 *
 * @param object kept so that the token keeps its identity while an event needs it
 */
public record CancelToken(String key, Object object) {
  static @Nullable CancelToken optional(@Nullable Object object) {
    return object == null ? null : of(object);
  }

  static CancelToken of(Object object) {
    if (object instanceof Presence presence) {
      return new CancelToken(presence.vref().text(), object);
    } else if (object instanceof TimerService.Repeater repeater) {
      return new CancelToken("repeater" + repeater.id(), object);
    }
    throw new Refusal("bad cancel token");
  }
}
