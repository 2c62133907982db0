package org.vatchain.kernel.state;

import org.vatchain.cdp.codec.Tag;

/** Who pays for a waiting delivery. One with no cause is paid for by its own vat. */
public sealed interface Cause {
  /** A vat sent it. */
  @Tag(1)
  record Sent(Route route, long bytes) implements Cause {}

  /**
   * A transaction brought it.
   *
   * @param gas what that had, or 0 if it bought nothing
   * @param credit what the vat gains when it runs
   */
  @Tag(2)
  record Bought(long gas, long computronsMax, long credit) implements Cause {
    public static final Bought UNLIMITED = new Bought(0, Long.MAX_VALUE, 0);
  }
}
