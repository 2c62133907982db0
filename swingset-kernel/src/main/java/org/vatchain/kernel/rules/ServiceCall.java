package org.vatchain.kernel.rules;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;

/**
 * A message to an object that the kernel serves.
 *
 * @param subject which object of its kind
 * @param party who answers for it
 */
public record ServiceCall(
    String subject, String method, List<?> args, @Nullable PromiseRef result, String party) {
  static ServiceCall of(Kref.Service target, Message message, String party) {
    if (message.methargs().decode() instanceof List<?> parts
        && parts.size() == 2
        && parts.get(0) instanceof String method
        && parts.get(1) instanceof List<?> args) {
      return new ServiceCall(target.subject(), method, args, message.result(), party);
    }
    throw new BadInput("the message is not a call of a named method");
  }

  /** An argument, which is undefined if it was left out. */
  public Object arg(int index) {
    return index < args.size() ? args.get(index) : Passable.Constant.UNDEFINED;
  }

  public String text(int index) {
    if (arg(index) instanceof String text) {
      return text;
    }
    throw new BadInput("argument " + (index + 1) + " of " + method + " must be a string");
  }

  /** A bigint, or a whole number, that is not negative. */
  public long natural(int index) {
    BigDecimal number =
        arg(index) instanceof BigInteger integer
            ? new BigDecimal(integer)
            : arg(index) instanceof BigDecimal decimal ? decimal : null;
    if (number == null
        || number.signum() < 0
        || number.scale() > 0
        || number.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw new BadInput(
          "argument " + (index + 1) + " of " + method + " must be a natural number below 2^63");
    }
    return number.longValueExact();
  }

  public BadInput unknownMethod() {
    return new BadInput("target has no method " + Excerpt.quote(method));
  }
}
