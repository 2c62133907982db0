package org.vatchain.node.forensics;

import com.google.common.base.Strings;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.protocol.Delivery;

/** Puts what differs into a line or two. */
final class Shown {
  private static final int CHARS_MAX = 240;
  private static final int CONTEXT_CHARS = 60;

  private Shown() {}

  /** Long texts are cut down to where they part. A missing one is the word {@code missing}. */
  static Comparison.Pair pair(String what, @Nullable String a, @Nullable String b, String missing) {
    int common = a == null || b == null ? 0 : Strings.commonPrefix(a, b).length();
    int from = common < CHARS_MAX - CONTEXT_CHARS ? 0 : common - CONTEXT_CHARS;
    return new Comparison.Pair(
        line(what), a == null ? missing : excerpt(a, from), b == null ? missing : excerpt(b, from));
  }

  static String delivery(Delivery delivery) {
    if (delivery.message() != null) {
      return line(
          "message to "
              + delivery.message().target()
              + ": "
              + delivery.message().methargs().body());
    }
    return line(delivery.toString());
  }

  static String line(String text) {
    return Text.escape(Text.shorten(text, CHARS_MAX));
  }

  private static String excerpt(String text, int from) {
    return (from == 0 ? "" : "...") + line(text.substring(from));
  }
}
