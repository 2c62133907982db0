package org.vatchain.cdp;

/** Something that this node wrote itself does not read back as it was written. */
public final class Damage extends LocalFault {
  private static final long serialVersionUID = 1;

  /** {@code what} is a file, a store or a record. */
  public Damage(Object what, String how) {
    super(what + " is damaged: " + how);
  }

  public Damage(Object what, Exception cause) {
    this(what, String.valueOf(cause.getMessage()));
    initCause(cause);
  }
}
