package org.vatchain.cdp.text;

import org.vatchain.cdp.BadInput;

/** Text that is well formed, and that a reader refuses only for its depth or a number's size. */
public final class PastLimit extends BadInput {
  private static final long serialVersionUID = 1;

  public PastLimit(String message, Throwable cause) {
    super(message, cause);
  }
}
