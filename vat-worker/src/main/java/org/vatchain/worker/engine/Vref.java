package org.vatchain.worker.engine;

import org.vatchain.worker.passable.Slot;

/**
 * A reference as one vat names it, such as {@code o+3}, {@code o+d7/2:1}, {@code p-12} or {@code
 * d-4}. The letter is its kind, and {@code +} means that the vat chose the name.
 */
public record Vref(String text) implements Slot {
  public static final Vref ROOT = new Vref("o+0");

  private static final int LENGTH_MAX = 80;

  public Vref {
    if (text.length() < 3
        || text.length() > LENGTH_MAX
        || "opd".indexOf(text.charAt(0)) < 0
        || "+-".indexOf(text.charAt(1)) < 0) {
      throw VatFault.illegalSyscall("a reference is malformed");
    }
  }

  @Override
  public boolean isPromise() {
    return text.charAt(0) == 'p';
  }

  public boolean isExport() {
    return text.startsWith("o+");
  }

  public boolean isImport() {
    return text.startsWith("o-");
  }

  /** Whether this export outlives an upgrade. */
  public boolean isDurable() {
    return text.startsWith("o+d") || equals(ROOT);
  }

  @Override
  public String toString() {
    return text;
  }
}
