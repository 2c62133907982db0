package org.vatchain.worker.protocol;

/** How a vat holds a reference, which is also the state of its c-list entry. */
public enum Hold {
  /** Not at all. An export that comes to this has no owner any more. */
  NONE,
  /** Its own object, which others may reach. */
  EXPORTED,
  /** Its own object, which others can at most recognize. */
  EXPORT_DROPPED,
  /** Another's object, which it can reach. */
  IMPORTED,
  /** Another's object, which it can only recognize. */
  IMPORT_DROPPED,
  /** A promise that it will resolve. */
  DECIDING,
  /** A promise that another will resolve. */
  AWAITING;

  public boolean isExport() {
    return this == EXPORTED || this == EXPORT_DROPPED;
  }

  public boolean isImport() {
    return this == IMPORTED || this == IMPORT_DROPPED;
  }

  /** Whether this hold is one of the reference's counts. */
  public boolean isCounted() {
    return this == IMPORTED || this == DECIDING || this == AWAITING;
  }
}
