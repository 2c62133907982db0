package org.vatchain.cdp.codec;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Primitives;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;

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
    Codec<?> plain = PlainCodecs.BY_TYPE.get(type);
    if (plain != null) {
      return plain;
    } else if (type.isEnum()) {
      return new EnumCodec(type);
    } else if (type.isRecord()) {
      return forRecord(type);
    }
    checkArgument(type.isSealed(), "%s has no canonical encoding", type);
    return new SealedCodec(type);
  }

  private static Codec<Object> forRecord(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    Codec<?>[] parts = new Codec<?>[components.length];
    for (int i = 0; i < parts.length; i++) {
      Codec<Object> part = forComponent(components[i].getGenericType());
      boolean nullable = components[i].getAnnotatedType().isAnnotationPresent(Nullable.class);
      parts[i] = nullable ? new NullableCodec(part) : part;
    }
    return RecordCodecCompiler.compile(type, components, parts);
  }

  private static Codec<Object> forComponent(Type type) {
    if (type instanceof ParameterizedType generic) {
      checkArgument(generic.getRawType() == List.class, "%s has no canonical encoding", type);
      return new ListCodec(forComponent(generic.getActualTypeArguments()[0]));
    }
    return of((Class<?>) type);
  }

  private static final class EnumCodec implements Codec<Object> {
    private final Class<?> type;
    private final BiMap<Object, Bytes> names = HashBiMap.create();

    EnumCodec(Class<?> type) {
      this.type = type;
      for (Object constant : type.getEnumConstants()) {
        names.put(constant, Bytes.of(((Enum<?>) constant).name()));
      }
    }

    @Override
    public void write(Encoder out, Object value) {
      out.bytes(requireNonNull(names.get(value)));
    }

    @Override
    public Object read(Decoder in) {
      Object constant = names.inverse().get(in.bytes());
      if (constant == null) {
        throw new BadInput("an encoded record holds an unknown " + type.getSimpleName());
      }
      return constant;
    }
  }

  private record NullableCodec(Codec<Object> present) implements Codec<@Nullable Object> {
    @Override
    public void write(Encoder out, @Nullable Object value) {
      out.flag(value != null);
      if (value != null) {
        present.write(out, value);
      }
    }

    @Override
    @SuppressWarnings("NullAway") // It does not follow the nullness of a type argument.
    public @Nullable Object read(Decoder in) {
      return in.flag() ? present.read(in) : null;
    }
  }

  private record ListCodec(Codec<Object> item) implements Codec<Object> {
    @Override
    public void write(Encoder out, Object value) {
      List<?> items = (List<?>) value;
      out.number(items.size());
      for (int i = 0; i < items.size(); i++) {
        item.write(out, items.get(i));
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
