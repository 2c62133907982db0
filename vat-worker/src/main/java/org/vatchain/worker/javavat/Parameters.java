package org.vatchain.worker.javavat;

/** What a vat was given when it was started. */
public interface Parameters {
  /** A parameter, converted to a type. If it is missing or will not convert, the start fails. */
  <T> T get(String name, Class<T> type);

  /** The chain, through which a vat that the chain started publishes an object. */
  default Presence chain() {
    return get("chain", Presence.class);
  }
}
