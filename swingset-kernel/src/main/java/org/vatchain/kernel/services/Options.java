package org.vatchain.kernel.services;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.Map;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.rules.ServiceCall;
import org.vatchain.worker.passable.Passable;

/** A record of options that a vat passed, with none that is unknown. */
final class Options {
  private final String method;
  private final Map<?, ?> given;

  Options(ServiceCall call, int index, ImmutableSet<String> known) {
    method = call.method();
    if (Passable.isNullish(call.arg(index))) {
      given = ImmutableMap.of();
    } else if (call.arg(index) instanceof Map<?, ?> members) {
      given = members;
    } else {
      throw new BadInput("the options of " + method + " must be a record");
    }
    for (Object name : given.keySet()) {
      if (!known.contains(name)) {
        throw new BadInput(method + " has no option " + Excerpt.quote(name.toString()));
      }
    }
  }

  boolean has(String name) {
    return given.containsKey(name);
  }

  /** An option, which is undefined if it was left out. */
  Object get(String name) {
    Object value = given.get(name);
    return value == null ? Passable.Constant.UNDEFINED : value;
  }

  <T> T get(String name, Class<T> type, T otherwise) {
    Object value = get(name);
    if (Passable.isNullish(value)) {
      return otherwise;
    } else if (!type.isInstance(value)) {
      throw invalid(name);
    }
    return type.cast(value);
  }

  BadInput invalid(String name) {
    return new BadInput("the option " + name + " of " + method + " is not valid");
  }
}
