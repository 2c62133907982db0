package org.vatchain.worker.javavat;

/** Rejects a call with a message of the vat's own, and undoes what the call did. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Refusal(String message) {
    super(message, null, false, false);
  }

  public static void unless(boolean condition, String message) {
    if (!condition) {
      throw new Refusal(message);
    }
  }
}
