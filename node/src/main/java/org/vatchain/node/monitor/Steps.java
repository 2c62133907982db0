package org.vatchain.node.monitor;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.text.Text;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Outcome;

/** What is shown of a step. A vat chooses these texts, so only their start is kept. */
final class Steps {
  private static final int LABEL_CHARS_MAX = 64;
  private static final int EXCERPT_CHARS_MAX = 200;

  private Steps() {}

  static String label(String vatName) {
    return Text.escape(Text.shorten(vatName, LABEL_CHARS_MAX));
  }

  static String excerpt(CapData data) {
    return Text.shorten(data.body(), EXCERPT_CHARS_MAX);
  }

  /** The start of a message's or a notification's data. */
  static String excerpt(Delivery delivery) {
    if (delivery.message() != null) {
      return excerpt(delivery.message().methargs());
    } else if (delivery instanceof Delivery.Notify notify) {
      return excerpt(notify.resolutions().get(0).data());
    }
    return "";
  }

  /** Why the step did not count, if it did not. */
  static @Nullable String fault(BlockTrace.Step step) {
    if (step.output().outcome() instanceof Outcome.Undone undone) {
      return excerpt(undone.reason());
    } else if (step.output().outcome() instanceof Outcome.Faulted faulted) {
      return excerpt(faulted.reason());
    } else if (step.output().outcome() instanceof Outcome.Ended ended && ended.failed()) {
      return excerpt(ended.reason());
    }
    return null;
  }
}
