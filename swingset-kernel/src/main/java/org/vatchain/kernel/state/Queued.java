package org.vatchain.kernel.state;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;

/**
 * A delivery that waits for a vat.
 *
 * @param readyAt the virtual time at which it was produced
 * @param answer for a creation or an upgrade, the promise that the kernel settles when it is over
 */
public record Queued(long readyAt, Delivery delivery, @Nullable PromiseRef answer) {
  public void forEachReference(Consumer<Kref> visitor) {
    delivery.forEachReference(visitor);
    if (answer != null) {
      visitor.accept(answer);
    }
  }

  /** The promise that is rejected if this delivery is undone or discarded. */
  public @Nullable PromiseRef result() {
    Message message = delivery.message();
    return message == null ? answer : message.result();
  }
}
