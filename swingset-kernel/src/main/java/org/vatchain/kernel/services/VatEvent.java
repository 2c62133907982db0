package org.vatchain.kernel.services;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.rules.ServiceCall;
import org.vatchain.worker.passable.Passable;

/** What a vat gives to {@code emit}, within the limits, and with every value as text. */
record VatEvent(String type, Map<String, String> attributes) {
  /** What a query of CometBFT's can name, less the dot, which parts a type from a key. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

  private static final int ATTRIBUTES_MAX = 16;
  private static final int VALUE_CHARACTERS_MAX = 1024;
  private static final ImmutableSet<String> HOSTS_KEYS =
      ImmutableSet.of("type", "tx_hash", "msg_index");

  static VatEvent of(ServiceCall call) {
    String type = name(call.text(0));
    Object given = Passable.isNullish(call.arg(1)) ? ImmutableMap.of() : call.arg(1);
    if (!(given instanceof Map<?, ?> members) || members.size() > ATTRIBUTES_MAX) {
      throw new BadInput(
          "an event's attributes are a record of up to " + ATTRIBUTES_MAX + " values");
    }
    Map<String, String> attributes = new TreeMap<>();
    new TreeMap<>(members)
        .forEach((key, value) -> attributes.put(key((String) key), text((String) key, value)));
    return new VatEvent(type, attributes);
  }

  private static String name(String text) {
    if (!NAME.matcher(text).matches()) {
      throw new BadInput(
          "an event's type or key is 1 to 64 letters, digits, _ or -, not " + Excerpt.quote(text));
    }
    return text;
  }

  private static String key(String text) {
    if (HOSTS_KEYS.contains(text)) {
      throw new BadInput("the attribute " + Excerpt.quote(text) + " is the chain's to set");
    }
    return name(text);
  }

  private static String text(String key, Object value) {
    if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
      throw new BadInput(
          "the attribute "
              + Excerpt.quote(key)
              + " must be a string, a finite number, a bigint or a boolean");
    }
    String text = value.toString();
    if (text.length() > VALUE_CHARACTERS_MAX) {
      throw new BadInput(
          "the attribute "
              + Excerpt.quote(key)
              + " is over "
              + VALUE_CHARACTERS_MAX
              + " characters");
    }
    return text;
  }
}
