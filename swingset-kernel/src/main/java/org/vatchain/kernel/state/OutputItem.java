package org.vatchain.kernel.state;

import java.util.function.Consumer;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Holding;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Outcome;

/** A part of a collected output that is still to be routed. */
public sealed interface OutputItem {
  default void forEachReference(Consumer<Kref> visitor) {}

  @Tag(1)
  record Act(Effect effect) implements OutputItem {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      effect.forEachReference(visitor);
    }
  }

  @Tag(2)
  record Release(Holding holding) implements OutputItem {}

  /** The last item of every output. */
  @Tag(3)
  record Finish(Outcome outcome) implements OutputItem {
    @Override
    public void forEachReference(Consumer<Kref> visitor) {
      if (outcome instanceof Outcome.Ended ended) {
        ended.reason().slots().forEach(visitor);
      }
    }
  }
}
