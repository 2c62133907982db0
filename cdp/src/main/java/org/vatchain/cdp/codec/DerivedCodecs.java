package org.vatchain.cdp.codec;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Primitives;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** Builds the codecs that {@link Codec#of} describes. */
final class DerivedCodecs {
  private static final ClassValue<Codec<?>> CODECS =
      new ClassValue<>() {
        @Override
        protected Codec<?> computeValue(Class<?> type) {
          return derive(Primitives.wrap(type));
        }
      };

  private DerivedCodecs() {}

  @SuppressWarnings("unchecked") // Each codec is filed under the class that it was derived from.
  static <T> Codec<T> of(Class<? extends T> type) {
    return (Codec<T>) CODECS.get(type);
  }

  private static Codec<?> derive(Class<?> type) {
    if (type == Long.class) {
      return new Simple<>(Encoder::number, Decoder::number);
    } else if (type == Integer.class) {
      return new Simple<Integer>((out, value) -> out.number(value), DerivedCodecs::readInt);
    } else if (type == Boolean.class) {
      return new Simple<>(Encoder::flag, Decoder::flag);
    } else if (type == String.class) {
      return new Simple<>(Encoder::text, Decoder::text);
    } else if (type == Bytes.class) {
      return new Simple<>(Encoder::bytes, Decoder::bytes);
    } else if (type == Hash.class) {
      return new Simple<>(Encoder::hash, Decoder::hash);
    } else if (type.isEnum()) {
      return new Simple<Object>(
          (out, value) -> out.text(((Enum<?>) value).name()), in -> constant(type, in.text()));
    } else if (type.isRecord()) {
      return new RecordCodec(type);
    }
    checkArgument(type.isSealed(), "%s has no canonical encoding", type);
    return new SealedCodec(type);
  }

  private static Codec<Object> forComponent(Type type) {
    if (type instanceof ParameterizedType generic) {
      checkArgument(generic.getRawType() == List.class, "%s has no canonical encoding", type);
      return new ListCodec(forComponent(generic.getActualTypeArguments()[0]));
    }
    return of((Class<?>) type);
  }

  private static int readInt(Decoder in) {
    long value = in.number();
    if (value != (int) value) {
      throw new BadInput("an encoded record holds " + value + ", which is over 32 bits");
    }
    return (int) value;
  }

  private static Object constant(Class<?> type, String name) {
    for (Object constant : type.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    throw new BadInput("an encoded record holds an unknown " + type.getSimpleName());
  }

  private record Simple<T>(BiConsumer<Encoder, T> writer, Function<Decoder, T> reader)
      implements Codec<T> {
    @Override
    public void write(Encoder out, T value) {
      writer.accept(out, value);
    }

    @Override
    public T read(Decoder in) {
      return reader.apply(in);
    }
  }

  private record ListCodec(Codec<Object> item) implements Codec<Object> {
    @Override
    public void write(Encoder out, Object value) {
      List<?> items = (List<?>) value;
      out.number(items.size());
      for (Object each : items) {
        item.write(out, each);
      }
    }

    @Override
    public Object read(Decoder in) {
      ImmutableList.Builder<Object> items = ImmutableList.builder();
      for (int left = in.count(); left > 0; left--) {
        items.add(item.read(in));
      }
      return items.build();
    }
  }

  private static final class RecordCodec implements Codec<Object> {
    private record Component(Method accessor, Codec<Object> codec, boolean nullable) {}

    private final Component[] components;
    private final Constructor<?> constructor;

    RecordCodec(Class<?> type) {
      RecordComponent[] declared = type.getRecordComponents();
      components = new Component[declared.length];
      Class<?>[] types = new Class<?>[declared.length];
      for (int i = 0; i < declared.length; i++) {
        Method accessor = declared[i].getAccessor();
        accessor.setAccessible(true);
        boolean nullable = declared[i].getAnnotatedType().isAnnotationPresent(Nullable.class);
        components[i] =
            new Component(accessor, forComponent(declared[i].getGenericType()), nullable);
        types[i] = declared[i].getType();
      }
      try {
        constructor = type.getDeclaredConstructor(types);
      } catch (NoSuchMethodException e) {
        throw new LinkageError(type + " has no canonical constructor", e);
      }
      constructor.setAccessible(true);
    }

    @Override
    public void write(Encoder out, Object value) {
      try {
        for (Component component : components) {
          Object part = component.accessor.invoke(value);
          if (component.nullable) {
            out.flag(part != null);
          }
          if (part != null || !component.nullable) {
            component.codec.write(out, requireNonNull(part));
          }
        }
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("cannot read a " + value.getClass(), e);
      }
    }

    @Override
    public Object read(Decoder in) {
      @Nullable Object[] parts = new Object[components.length];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = components[i].nullable && !in.flag() ? null : components[i].codec.read(in);
      }
      try {
        return constructor.newInstance(parts);
      } catch (InvocationTargetException e) {
        throw new BadInput("an encoded record is not a valid " + constructor.getName(), e);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("cannot make a " + constructor.getName(), e);
      }
    }
  }

  private static final class SealedCodec implements Codec<Object> {
    private record Variant(long tag, Codec<Object> codec) {}

    private final Class<?> type;
    private final Map<Class<?>, Variant> byClass = new HashMap<>();
    private final Map<Long, Variant> byTag = new HashMap<>();

    SealedCodec(Class<?> type) {
      this.type = type;
      for (Class<?> permitted : type.getPermittedSubclasses()) {
        Tag tag = requireNonNull(permitted.getAnnotation(Tag.class), permitted + " has no @Tag");
        Variant variant = new Variant(tag.value(), of(permitted));
        checkState(byTag.put(variant.tag, variant) == null, "%s repeats a tag", permitted);
        byClass.put(permitted, variant);
      }
    }

    @Override
    public void write(Encoder out, Object value) {
      Variant variant = requireNonNull(byClass.get(value.getClass()));
      variant.codec.write(out.number(variant.tag), value);
    }

    @Override
    public Object read(Decoder in) {
      Variant variant = byTag.get(in.number());
      if (variant == null) {
        throw new BadInput("an encoded record holds an unknown kind of " + type.getSimpleName());
      }
      return variant.codec.read(in);
    }
  }
}
