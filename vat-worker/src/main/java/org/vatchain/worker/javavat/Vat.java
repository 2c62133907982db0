package org.vatchain.worker.javavat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a Java vat can do. It is good for one delivery.
 *
 * <p>Values that are stored or sent may be booleans, {@code int}, {@code long}, {@code BigInteger}
 * (a bigint), strings, enums, lists, string-keyed maps, records, and capabilities.
 */
public interface Vat {
  /** A table in the vatstore. Its name must not contain {@code /}. */
  <V> Table<V> table(String name, Class<V> valueType);

  /** Sends a message, and returns the promise of its result. */
  @CanIgnoreReturnValue
  Promise send(Presence target, String method, Object... args);

  /** Sends a message to one of this vat's own objects, which gets it in a later delivery. */
  @CanIgnoreReturnValue
  Promise send(Remotable target, String method, Object... args);

  /** Has {@code watcher} called in a later delivery, when the promise has settled. */
  void watch(Promise promise, Watcher<?> watcher);

  /** Takes over the answer to the current call, whose return value is then ignored. */
  Resolver defer();

  /** Settles a deferred answer, unless it is settled already. */
  void resolve(Resolver resolver, @Nullable Object value);

  void reject(Resolver resolver, String message);

  /** The consensus time. */
  Instant now();

  /** Writes a line to the vat's console. */
  void log(String text);
}
