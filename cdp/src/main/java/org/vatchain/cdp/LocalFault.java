package org.vatchain.cdp;

/**
 * This machine failed: its disk, its memory, a process or a connection. Other replicas did not see
 * it, so it must never enter state. The node recovers unseen, or stops with the cause.
 */
public class LocalFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  public LocalFault(String message) {
    super(message);
  }

  public LocalFault(String message, Throwable cause) {
    super(message + ": " + (cause instanceof LocalFault ? cause.getMessage() : cause), cause);
  }
}
