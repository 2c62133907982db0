package org.vatchain.worker.protocol;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.worker.protocol.Kref.PromiseRef;

/** A syscall that reaches the kernel. */
public sealed interface Effect {
  void forEachReference(Consumer<Kref> visitor);

  /** What it resolves a promise to, if it does. */
  default Optional<Resolution> resolutionOf(@Nullable PromiseRef promise) {
    return this instanceof Resolve resolve
        ? resolve.resolutions().stream().filter(each -> each.promise().equals(promise)).findFirst()
        : Optional.empty();
  }

  /** The reason with which it rejects a promise, if it does. */
  default Optional<CapData> rejectionOf(@Nullable PromiseRef promise) {
    return resolutionOf(promise).filter(Resolution::rejected).map(Resolution::data);
  }

  /** A message to an object, a promise or a device. */
  @Tag(1)
  record Send(Message message) implements Effect {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      message.forEachReference(visitor);
    }
  }

  /** Promises that are resolved together, since their data may mention each other. */
  @Tag(2)
  record Resolve(List<Resolution> resolutions) implements Effect {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      resolutions.forEach(resolution -> resolution.forEachReference(visitor));
    }
  }

  @Tag(3)
  record Subscribe(PromiseRef promise) implements Effect {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      visitor.accept(promise);
    }
  }
}
