package org.vatchain.kernel.timer;

import com.google.common.collect.ImmutableSet;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.passable.Passable;

/**
 * Any remotable, by which events are cancelled.
 *
 * @param object kept so that another vat's token keeps its identity while an event needs it
 */
public record CancelToken(String key, Object object) {
  private static final ImmutableSet<Object> FALSY =
      ImmutableSet.of(false, "", BigInteger.ZERO, Passable.Constant.NAN);

  /** As on Agoric, whatever JavaScript takes for false is no token. */
  static @Nullable CancelToken optional(@Nullable Object object) {
    if (object == null
        || FALSY.contains(object)
        || (object instanceof BigDecimal number && number.signum() == 0)) {
      return null;
    }
    return from(object).orElseThrow(() -> new Refusal("bad cancel token"));
  }

  static Optional<CancelToken> from(@Nullable Object object) {
    if (object instanceof Presence presence) {
      return Optional.of(new CancelToken(presence.vref().text(), object));
    } else if (object instanceof TimerService.Repeater repeater) {
      return Optional.of(own("object" + repeater.id()));
    } else if (object instanceof TimerService.Notifier notifier) {
      return Optional.of(own("object" + notifier.id()));
    } else if (object instanceof TickIterator iterator) {
      return Optional.of(own("object" + iterator.id()));
    }
    return object instanceof Remotable only
        ? Optional.of(own(only.getClass().getSimpleName()))
        : Optional.empty();
  }

  /** What a repeater's own events are under, which nobody else can name. */
  static CancelToken inside(TimerService.Repeater repeater) {
    return new CancelToken("repeater" + repeater.id(), repeater);
  }

  /** The repeater whose own token this is. */
  Optional<TimerService.Repeater> repeater() {
    return object instanceof TimerService.Repeater repeater
        ? Optional.of(repeater)
        : Optional.empty();
  }

  /**
   * The object is not kept, since notifiers that were each other's tokens would nest without end.
   */
  private static CancelToken own(String key) {
    return new CancelToken(key, key);
  }
}
