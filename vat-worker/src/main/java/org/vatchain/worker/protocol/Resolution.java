package org.vatchain.worker.protocol;

import java.util.function.Consumer;
import org.vatchain.worker.protocol.Kref.PromiseRef;

/** What a promise settled to. */
public record Resolution(PromiseRef promise, boolean rejected, CapData data) {
  public void forEachReference(Consumer<Kref> visitor) {
    visitor.accept(promise);
    data.slots().forEach(visitor);
  }
}
