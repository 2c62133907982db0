package org.vatchain.worker.engine;

import org.vatchain.cdp.LocalFault;

/** An engine ended for a reason of this machine's own, such as a signal or a lack of memory. */
public final class EngineDied extends LocalFault {
  private static final long serialVersionUID = 1;

  public EngineDied(String cause) {
    super("the JavaScript engine " + cause);
  }
}
