package org.vatchain.worker.javavat.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.Watcher;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.Passable.Constant;
import org.vatchain.worker.passable.PlainJson;

/** Converts between a Java vat's own types and passables. */
final class Binder {
  /** How capabilities are written: one way for the vatstore, and another for other vats. */
  interface Capabilities {
    /** The passable for a capability or tagged value, or null if it is to be written as data. */
    @Nullable Object write(Object value);

    /** What a reference or a tagged value stands for. */
    Object read(Passable passable);
  }

  private final Capabilities capabilities;

  Binder(Capabilities capabilities) {
    this.capabilities = capabilities;
  }

  Object toPassable(@Nullable Object value) {
    if (value == null) {
      return Constant.UNDEFINED;
    } else if (value instanceof String
        || value instanceof Boolean
        || value instanceof BigInteger
        || value instanceof BigDecimal) {
      return value;
    } else if (value instanceof Long || value instanceof Integer) {
      long number = ((Number) value).longValue();
      Refusal.unless(
          number >= -PlainJson.SAFE_INTEGER_MAX && number <= PlainJson.SAFE_INTEGER_MAX,
          "a number over 53 bits must be a BigInteger");
      return BigDecimal.valueOf(number);
    } else if (value instanceof List<?> items) {
      return items.stream().map(this::toPassable).toList();
    } else if (value instanceof Map<?, ?> members) {
      Map<String, Object> converted = new TreeMap<>();
      new TreeMap<>(members).forEach((key, item) -> converted.put((String) key, toPassable(item)));
      return converted;
    }
    Object special = capabilities.write(value);
    if (special != null) {
      return special;
    } else if (value instanceof Passable) {
      return value;
    }
    return value instanceof Enum<?> constant ? constant.name() : componentsOf(value);
  }

  /** A record's components by name, whatever interfaces it has. */
  Map<String, Object> componentsOf(Object record) {
    Records shape = Records.of(record.getClass());
    Map<String, Object> members = new TreeMap<>();
    for (int i = 0; i < shape.components().size(); i++) {
      members.put(shape.components().get(i).name(), toPassable(shape.component(record, i)));
    }
    return members;
  }

  @Nullable Object fromPassable(@Nullable Object passable, Records.Field field) {
    if (field.optional() && (passable == null || Passable.isNullish(passable))) {
      return null;
    }
    Refusal.unless(passable != null, field.name() + " is missing");
    return fromPassable(requireNonNull(passable), field.type(), field.name());
  }

  <T> T fromPassable(Object passable, Class<T> type, String subject) {
    return Primitives.wrap(type).cast(fromPassable(passable, (Type) type, subject));
  }

  Object recordFrom(Map<?, ?> members, Class<?> type) {
    Records shape = Records.of(type);
    @Nullable Object[] values = new Object[shape.components().size()];
    for (int i = 0; i < values.length; i++) {
      Records.Field component = shape.components().get(i);
      Object given = members.get(component.name());
      if (given == null && type == Caller.class && component.type() == long.class) {
        // One that release 0.1.0 queued or stored has no height or time.
        given = BigDecimal.ZERO;
      }
      // So a list can be added to a record that is stored already.
      boolean isList =
          component.type() instanceof ParameterizedType generic
              && generic.getRawType() == List.class;
      values[i] =
          given == null && isList && !component.optional()
              ? List.of()
              : fromPassable(given, component);
    }
    return shape.make(values);
  }

  private Object fromPassable(Object passable, Type type, String subject) {
    Class<?> wanted =
        Primitives.wrap(
            (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type));
    Object value = convert(passable, wanted, itemType(type), subject);
    if (!wanted.isInstance(value)) {
      throw new Refusal(subject + " must be " + describe(wanted));
    }
    return value;
  }

  /** The nearest thing to a {@code wanted}, which the caller checks. */
  private Object convert(Object passable, Class<?> wanted, Type itemType, String subject) {
    if (passable instanceof Passable.Reference || passable instanceof Passable.Tagged) {
      return capabilities.read((Passable) passable);
    } else if (passable instanceof List<?> items) {
      return items.stream()
          .map(item -> fromPassable(item, itemType, "an item of " + subject))
          .toList();
    } else if (passable instanceof Map<?, ?> members) {
      if (wanted.isRecord() && isData(wanted)) {
        return recordFrom(members, wanted);
      }
      Map<Object, Object> converted = new TreeMap<>();
      members.forEach(
          (key, item) -> converted.put(key, fromPassable(item, itemType, "a value of " + subject)));
      return converted;
    } else if (wanted.isEnum()) {
      return Arrays.<Object>stream(wanted.getEnumConstants())
          .filter(constant -> ((Enum<?>) constant).name().equals(passable))
          .findFirst()
          .orElse(passable);
    }
    try {
      BigDecimal number =
          passable instanceof BigInteger integer
              ? new BigDecimal(integer)
              : passable instanceof BigDecimal decimal ? decimal : null;
      if (number != null && wanted == Long.class) {
        return number.longValueExact();
      } else if (number != null && wanted == Integer.class) {
        return number.intValueExact();
      } else if (passable instanceof BigDecimal decimal && wanted == BigInteger.class) {
        return BigInteger.valueOf(decimal.longValueExact());
      }
      return passable;
    } catch (ArithmeticException fractionOrOverflow) {
      return passable;
    }
  }

  /** A capability must never be made from data that a caller chose. */
  private static boolean isData(Class<?> type) {
    return !Remotable.class.isAssignableFrom(type)
        && !Watcher.class.isAssignableFrom(type)
        && !Passable.class.isAssignableFrom(type)
        && type != Presence.class
        && type != Promise.class
        && type != Resolver.class;
  }

  private static Type itemType(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type last = generic.getActualTypeArguments()[generic.getActualTypeArguments().length - 1];
      return last instanceof Class || last instanceof ParameterizedType ? last : Object.class;
    }
    return Object.class;
  }

  private static String describe(Class<?> type) {
    if (type == Long.class || type == Integer.class || type == BigInteger.class) {
      return "a whole number in range";
    }
    return type == Presence.class ? "an object of another vat" : "a " + type.getSimpleName();
  }
}
