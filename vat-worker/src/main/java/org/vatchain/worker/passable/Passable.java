package org.vatchain.worker.passable;

/** The passables that the JDK has no type for. */
public sealed interface Passable {
  /** A value that is the only one of its kind. */
  enum Constant implements Passable {
    NULL,
    UNDEFINED,
    NAN,
    INFINITY,
    NEGATIVE_INFINITY
  }

  /** An error, such as a {@code TypeError}. */
  record Failure(String name, String message) implements Passable {
    public static Failure of(String message) {
      return new Failure("Error", message);
    }
  }

  record Symbol(String name) implements Passable {}

  /** A tagged value, such as a set or a pattern. */
  record Tagged(String tag, Object payload) implements Passable {}

  /** A capability, with the description that its maker alleged, if any. */
  record Reference(Slot slot, String alleged) implements Passable {
    public static Reference to(Slot slot, String kind) {
      return new Reference(slot, "Alleged: " + kind);
    }
  }

  static boolean isNullish(Object value) {
    return value == Constant.NULL || value == Constant.UNDEFINED;
  }
}
