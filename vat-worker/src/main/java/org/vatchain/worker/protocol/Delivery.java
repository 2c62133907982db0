package org.vatchain.worker.protocol;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.worker.protocol.Kref.ObjectRef;

/** What one step of a vat is to do. */
public sealed interface Delivery {
  /** Visits the references that the kernel must keep alive until the step's output is routed. */
  default void forEachReference(Consumer<Kref> visitor) {}

  /** The message that it brings, if it brings one. */
  default @Nullable Message message() {
    return null;
  }

  /** The code that it starts, if it starts any. */
  default @Nullable Program program() {
    return null;
  }

  /** Starts the vat. This is step 1, and no other. */
  @Tag(1)
  record Create(Program program, CapData parameters, boolean keepsHistory) implements Delivery {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      parameters.slots().forEach(visitor);
    }
  }

  /**
   * A message to one of the vat's exports.
   *
   * @param survivesFault whether a fault rejects only this message, and does not end the vat
   */
  @Tag(2)
  record Deliver(Message message, boolean survivesFault) implements Delivery {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      message.forEachReference(visitor);
    }
  }

  /** A resolved promise, and then those that its data reaches, so that cycles end. */
  @Tag(3)
  record Notify(List<Resolution> resolutions) implements Delivery {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      resolutions.forEach(resolution -> resolution.forEachReference(visitor));
    }
  }

  /**
   * Objects that others have let go of.
   *
   * @param routedStep the last step of this vat that the kernel had routed when it counted. The
   *     worker skips any object that it has exported since.
   */
  @Tag(4)
  record Release(
      long routedStep,
      List<ObjectRef> dropExports,
      List<ObjectRef> retireExports,
      List<ObjectRef> retireImports)
      implements Delivery {}

  /** Has the vat bring out its dead now. */
  @Tag(5)
  record Reap() implements Delivery {}

  /** Starts new code on the vat's durable state. A failure undoes the step. */
  @Tag(6)
  record Upgrade(Program program, CapData parameters, String upgradeMessage) implements Delivery {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      parameters.slots().forEach(visitor);
    }
  }

  /** Feeds the vat's history to new code, which takes over only if it acts as the old code did. */
  @Tag(7)
  record Replay(Program program, boolean dryRun) implements Delivery {}

  /**
   * Moves the vat to a worker version that reads its heap snapshots. Its code, heap and vatstore
   * stay as they are.
   */
  @Tag(8)
  record Migrate(String workerVersion) implements Delivery {}

  /**
   * A transaction's call that brings coins. If the vat rejects it in this step, the step is undone,
   * so that no credit stays without its coins.
   *
   * @param foreign whether it came from another chain
   */
  @Tag(9)
  record Pay(Message message, String method, boolean foreign) implements Delivery {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      message.forEachReference(visitor);
    }
  }

  /** Frees the vat's history, and keeps none from now on. */
  @Tag(10)
  record DropHistory() implements Delivery {}

  /** Holds the place of a vat's end in its queue. No worker is given it. */
  @Tag(11)
  record End(CapData reason) implements Delivery {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      reason.slots().forEach(visitor);
    }
  }
}
