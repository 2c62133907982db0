package org.vatchain.worker.javavat;

/**
 * What to do when a promise settles. It is a public record, so that it can wait in the vatstore. If
 * it throws, all that its delivery did is undone.
 *
 * @param <T> the type that the promise's value is converted to; if it cannot be, the promise counts
 *     as rejected
 */
public interface Watcher<T> {
  Class<T> valueType();

  void onFulfilled(Vat vat, T value);

  default void onRejected(Vat vat, Object reason) {}
}
