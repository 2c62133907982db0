package org.vatchain.xs.process;

/** A vat hit a counted limit, as it does on every replica. Its process is dead. */
public final class XsFault extends Exception {
  private static final long serialVersionUID = 1;

  /** The counted limits, which the engine reports by name. */
  public enum Kind {
    METER("the vat ran out of computrons"),
    STACK("the vat overflowed its stack"),
    HEAP("the vat ran out of memory"),
    KEYS("the vat used too many property names");

    private final String message;

    Kind(String message) {
      this.message = message;
    }
  }

  private final Kind kind;

  XsFault(Kind kind) {
    super(kind.message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
