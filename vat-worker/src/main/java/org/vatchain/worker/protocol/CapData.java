package org.vatchain.worker.protocol;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.passable.Smallcaps;

/** A passable in smallcaps, with the references that it mentions. */
public record CapData(String body, List<Kref> slots) {
  public static CapData of(Object passable) {
    List<Kref> slots = new ArrayList<>();
    return new CapData(Smallcaps.encode(passable, Kref.class, slots), slots);
  }

  public static CapData error(String message) {
    return of(Passable.Failure.of(message));
  }

  /** The passable. Data that is malformed or past a limit is {@link BadInput}. */
  public Object decode() {
    return Smallcaps.decode(body, slots);
  }

  /** The passable or, if it cannot be read, a note that says why. */
  public Object decodeOrNote() {
    try {
      return decode();
    } catch (BadInput unreadable) {
      return "<" + unreadable.getMessage() + ">";
    }
  }

  /**
   * As the reason for a rejection: an error's message, a string itself, or anything else as JSON.
   */
  public String reasonText() {
    Object value = decodeOrNote();
    if (value instanceof Passable.Failure failure) {
      return failure.message().isEmpty() ? failure.name() : failure.message();
    }
    return value instanceof String text ? text : PlainJson.write(value);
  }
}
