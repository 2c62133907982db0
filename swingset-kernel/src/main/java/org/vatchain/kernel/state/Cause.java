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
   * @param computrons what its vat gains when it runs. They are a call's limit, and a start may
   *     spend its vat's funds too
   */
  @Tag(2)
  record Bought(long gas, long computrons) implements Cause {}
}
