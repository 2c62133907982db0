package org.vatchain.node.monitor;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.text.Text;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Outcome;

/** What is shown of a step. A vat chooses these texts, so only their start is kept. */
final class Steps {
  private static final int LABEL_CHARS_MAX = 64;
  private static final int EXCERPT_CHARS_MAX = 200;
  private static final int DECODED_CHARS_MAX = 64 << 10;

  private Steps() {}

  static String label(String vatName) {
    return Text.escape(Text.shorten(vatName, LABEL_CHARS_MAX));
  }

  static String excerpt(String text) {
    return Text.shorten(text, EXCERPT_CHARS_MAX);
  }

  /** A message, a notification's value or a start's parameters, in smallcaps. */
  static String data(Delivery delivery) {
    if (delivery.message() != null) {
      return delivery.message().methargs().body();
    } else if (delivery instanceof Delivery.Notify notify) {
      return notify.resolutions().get(0).data().body();
    } else if (delivery instanceof Delivery.Create create) {
      return create.parameters().body();
    }
    return delivery instanceof Delivery.Upgrade upgrade ? upgrade.parameters().body() : "";
  }

  /** As a transaction's outcome would have it, unless it is too long to be worth decoding. */
  static String text(CapData data, boolean isReason) {
    if (data.body().length() > DECODED_CHARS_MAX) {
      return data.body().substring(1, TracedCall.TEXT_CHARS_MAX + 2);
    }
    return isReason ? data.reasonText() : PlainJson.write(data.decodeOrNote());
  }

  /** Why the step did not count, if it did not. */
  static @Nullable String fault(BlockTrace.Step step) {
    if (step.output().outcome() instanceof Outcome.Undone undone) {
      return text(undone.reason(), true);
    } else if (step.output().outcome() instanceof Outcome.Faulted faulted) {
      return text(faulted.reason(), true);
    } else if (step.output().outcome() instanceof Outcome.Ended ended && ended.failed()) {
      return text(ended.reason(), true);
    }
    return null;
  }
}
