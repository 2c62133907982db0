package org.vatchain.worker.protocol;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.protocol.Kref.PromiseRef;

/**
 * An eventual send.
 *
 * @param methargs {@code [method, [argument, ...]]}
 */
public record Message(Kref target, CapData methargs, @Nullable PromiseRef result) {
  public static Message of(Kref target, String method, List<?> args, @Nullable PromiseRef result) {
    return new Message(target, CapData.of(List.of(method, args)), result);
  }

  public void forEachReference(Consumer<Kref> visitor) {
    visitor.accept(target);
    methargs.slots().forEach(visitor);
    if (result != null) {
      visitor.accept(result);
    }
  }
}
