package org.vatchain.worker.javavat.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.StandIn;
import org.vatchain.worker.javavat.Vat;

/** What reflection says of a record class, looked up once. */
final class Records {
  /** A method that other vats can call. */
  record Callable(Method method, boolean takesVat, List<Field> parameters) {}

  /** A record's component or a method's parameter. */
  record Field(String name, Type type, boolean optional) {
    static Field of(String name, AnnotatedType type) {
      return new Field(name, type.getType(), type.isAnnotationPresent(Nullable.class));
    }
  }

  private static final ClassValue<Records> KNOWN =
      new ClassValue<>() {
        @Override
        protected Records computeValue(Class<?> type) {
          return new Records(type);
        }
      };

  private static final ImmutableSet<String> OBJECT_METHODS =
      ImmutableSet.of("equals", "hashCode", "toString");

  private final List<Field> components = new ArrayList<>();
  private final List<Method> accessors = new ArrayList<>();
  private final Constructor<?> constructor;
  private final Map<String, Callable> callables = new HashMap<>();
  private final String label;
  private final boolean standsIn;

  private Records(Class<?> type) {
    checkArgument(type.isRecord(), "%s is not a record", type);
    StandIn standIn = type.getAnnotation(StandIn.class);
    standsIn = standIn != null;
    label = standIn == null ? type.getSimpleName() : standIn.value();
    for (RecordComponent component : type.getRecordComponents()) {
      components.add(Field.of(component.getName(), component.getAnnotatedType()));
      accessors.add(component.getAccessor());
    }
    accessors.forEach(accessor -> accessor.setAccessible(true));
    try {
      constructor =
          type.getDeclaredConstructor(
              accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new LinkageError(type + " has no canonical constructor", e);
    }
    constructor.setAccessible(true);
    if (Remotable.class.isAssignableFrom(type)) {
      Arrays.stream(type.getDeclaredMethods()).filter(this::isCallable).forEach(this::addCallable);
    }
  }

  static Records of(Class<?> type) {
    return KNOWN.get(type);
  }

  /** What other vats see such an object as. */
  String label() {
    return label;
  }

  boolean takesSurplusArguments() {
    return standsIn;
  }

  List<Field> components() {
    return components;
  }

  @Nullable Object component(Object record, int index) {
    return invoke(accessors.get(index), record, new Object[0]);
  }

  Object make(@Nullable Object[] values) {
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw unwrap(e);
    }
  }

  @Nullable Callable callable(String name) {
    return callables.get(name);
  }

  static @Nullable Object invoke(Method method, Object target, @Nullable Object[] arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw unwrap(e);
    }
  }

  private boolean isCallable(Method method) {
    return Modifier.isPublic(method.getModifiers())
        && !Modifier.isStatic(method.getModifiers())
        && !method.isSynthetic()
        && !accessors.contains(method)
        && !OBJECT_METHODS.contains(method.getName());
  }

  private void addCallable(Method method) {
    method.setAccessible(true);
    boolean takesVat = method.getParameterCount() > 0 && method.getParameterTypes()[0] == Vat.class;
    List<Field> parameters = new ArrayList<>();
    for (int i = takesVat ? 1 : 0; i < method.getParameterCount(); i++) {
      // Parameters' names depend on compiler flags, so they must not reach an error's text.
      String name = "argument " + (parameters.size() + 1) + " of " + method.getName();
      parameters.add(Field.of(name, method.getAnnotatedParameterTypes()[i]));
    }
    Callable overloaded =
        callables.put(method.getName(), new Callable(method, takesVat, parameters));
    checkArgument(overloaded == null, "%s is overloaded", method);
  }

  private static RuntimeException unwrap(ReflectiveOperationException e) {
    Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
    Throwables.throwIfUnchecked(cause);
    return new Refusal(Turn.unexpected(cause));
  }
}
