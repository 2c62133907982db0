package org.vatchain.kernel.rules;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Message;

/**
 * What other vats are told of a failure, in the words of Agoric's kernel, which contracts match.
 */
final class AgoricReasons {
  static final CapData UPGRADE_FAILURE = CapData.error("vat-upgrade failure");

  private static final Pattern METHOD = Pattern.compile("#\\[\"(\\w{1,100})\"");

  private AgoricReasons() {}

  /** Why a vat ended. Any other reason than a limit stays as it is. */
  static CapData ofEnd(CapData reason) {
    if (!(reason.decodeOrNote() instanceof Passable.Failure failure)) {
      return reason;
    } else if (VatFault.isOverComputrons(failure.message())) {
      return CapData.error("Compute meter exceeded");
    }
    return switch (failure.message()) {
      case VatFault.OUT_OF_STACK -> CapData.error("Stack meter exceeded");
      case VatFault.OUT_OF_MEMORY -> CapData.error("Allocate meter exceeded");
      default -> reason;
    };
  }

  /** A reason as JavaScript would put it into a text. */
  static String text(CapData reason) {
    return reason.decodeOrNote() instanceof Passable.Failure failure && !failure.message().isEmpty()
        ? failure.name() + ": " + failure.message()
        : reason.reasonText();
  }

  static String notCallable(Message message) {
    Matcher method = METHOD.matcher(message.methargs().body());
    return "data is not callable"
        + (method.lookingAt() ? ", has no method " + method.group(1) : "");
  }
}
