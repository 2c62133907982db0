package org.vatchain.kernel.state;

import com.google.common.primitives.Longs;
import org.vatchain.cdp.Bytes;
import org.vatchain.worker.protocol.Kref.PromiseRef;

/**
 * A call that its vat has taken and not answered, and the time at which the chain stops waiting.
 */
public record Unanswered(PromiseRef result, long deadlineMillis) {
  /** A key that sorts as the calls were admitted. */
  public static Bytes keyOf(PromiseRef result) {
    return Bytes.wrap(Longs.toByteArray(result.serial()));
  }
}
