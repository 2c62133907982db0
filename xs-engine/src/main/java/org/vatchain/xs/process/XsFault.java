package org.vatchain.xs.process;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.base.Enums;
import org.vatchain.worker.engine.EngineDied;
import org.vatchain.worker.engine.VatFault;

/** A vat hit a counted limit, as it does on every replica. Its process can only undo the step. */
public final class XsFault extends Exception {
  private static final long serialVersionUID = 1;

  /** The counted limits, which the engine reports by name. */
  enum Kind {
    METER(VatFault.OUT_OF_COMPUTRONS),
    STACK(VatFault.OUT_OF_STACK),
    HEAP(VatFault.OUT_OF_MEMORY),
    KEYS("the vat used too many property names");

    private final String message;

    Kind(String message) {
      this.message = message;
    }
  }

  private final Kind kind;
  private final String places;

  XsFault(Kind kind, String places) {
    super(kind.message);
    this.kind = kind;
    this.places = places;
  }

  /** Reads what the engine reports. */
  static XsFault parse(String report) {
    String name = report.lines().findFirst().orElse("");
    Kind kind = Enums.getIfPresent(Kind.class, name).orNull();
    if (kind == null) {
      throw new EngineDied("reported an unknown fault");
    }
    return new XsFault(kind, report.substring(name.length()));
  }

  /** Where the vat stood, if that is known: a line break before each {@code FILE:LINE}. */
  public String places() {
    return places;
  }

  @VisibleForTesting
  Kind kind() {
    return kind;
  }
}
