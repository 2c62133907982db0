package org.vatchain.kernel.rules;

import com.google.common.collect.ImmutableSet;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.api.Action;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;

/**
 * A transaction's call as its vat gets it, in a block or in a trial.
 *
 * @param args the caller, and then what the transaction gave
 */
record TransactionCall(String method, List<Object> args) {
  /** What every JavaScript object inherits was never published by anyone. */
  private static final ImmutableSet<String> INHERITED_METHODS =
      ImmutableSet.of(
          "constructor",
          "hasOwnProperty",
          "isPrototypeOf",
          "propertyIsEnumerable",
          "toLocaleString",
          "toString",
          "valueOf");

  /** A method that no vat can publish is bad input. */
  static TransactionCall of(Action.Call call) {
    if (INHERITED_METHODS.contains(call.method()) || call.method().startsWith("__")) {
      throw new BadInput("target has no method " + Excerpt.quote(call.method()));
    }
    List<Object> args = new ArrayList<>(parseArguments(call.argsJson()));
    Map<Object, Object> caller =
        new TreeMap<>((Map<?, ?>) PlainJson.parse(call.callerJson(), "the caller"));
    caller.replaceAll(
        (key, value) -> value instanceof BigDecimal number ? number.toBigInteger() : value);
    args.add(0, caller);
    return new TransactionCall(call.method(), args);
  }

  static List<?> parseArguments(String json) {
    if (PlainJson.parse(json, "the argument list") instanceof List<?> args) {
      return args;
    }
    throw new BadInput("the arguments must be a JSON array");
  }

  /** Whether a call's first argument lists any coins. */
  static boolean bringsCoins(Object caller) {
    return caller instanceof Map<?, ?> fields
        && fields.get("funds") instanceof List<?> funds
        && !funds.isEmpty();
  }

  Delivery deliveryTo(ObjectRef target, PromiseRef result) {
    Message message = Message.of(target, method, args, result);
    return bringsCoins(args.get(0))
        ? new Delivery.Pay(message, method, isForeign())
        : new Delivery.Deliver(message, true);
  }

  private boolean isForeign() {
    return args.get(0) instanceof Map<?, ?> fields
        && fields.get("sender") instanceof String sender
        && sender.contains("/");
  }
}
