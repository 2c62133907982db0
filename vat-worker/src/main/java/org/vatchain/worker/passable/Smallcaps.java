package org.vatchain.worker.passable;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.JsonText;
import org.vatchain.cdp.text.PastLimit;
import org.vatchain.worker.passable.Passable.Constant;
import org.vatchain.worker.passable.Passable.Failure;
import org.vatchain.worker.passable.Passable.Reference;
import org.vatchain.worker.passable.Passable.Symbol;
import org.vatchain.worker.passable.Passable.Tagged;

/**
 * Endo's encoding of passables: {@code #} and then JSON, in which a string's first character may
 * mark it as something else. References are indices into a list of slots that travels alongside.
 */
public final class Smallcaps {
  /** Parsing a bigint takes quadratic time. */
  private static final int BIGINT_DIGITS_MAX = 10_000;

  private static final Pattern BIGINT = Pattern.compile("[+-][0-9]+");
  private static final Pattern REFERENCE =
      Pattern.compile("[$&]([0-9]{1,9})(?:\\.(.*))?", Pattern.DOTALL);

  private Smallcaps() {}

  /** Returns the body, and adds the slots that it mentions to {@code slots}. */
  public static <S extends Slot> String encode(Object value, Class<S> slotType, List<S> slots) {
    Writer writer = new Writer();
    writer.write(value);
    writer.indices.keySet().forEach(slot -> slots.add(slotType.cast(slot)));
    return writer.out.toString();
  }

  /** Decodes a body. One that is malformed or past a limit is {@link BadInput}. */
  public static Object decode(String body, List<? extends Slot> slots) {
    if (!body.startsWith("#")) {
      throw malformed();
    }
    return new Reader(slots).parse(body.substring(1), "the passed data");
  }

  private static boolean isMarked(String text) {
    return !text.isEmpty() && text.charAt(0) >= '!' && text.charAt(0) <= '-';
  }

  private static String spell(Constant constant) {
    return switch (constant) {
      case NULL -> "null";
      case UNDEFINED -> "\"#undefined\"";
      case NAN -> "\"#NaN\"";
      case INFINITY -> "\"#Infinity\"";
      case NEGATIVE_INFINITY -> "\"#-Infinity\"";
    };
  }

  private static BadInput malformed() {
    return new BadInput(
        "the passed data is not valid smallcaps, or holds a bigint of over "
            + BIGINT_DIGITS_MAX
            + " digits");
  }

  private static final class Writer {
    final StringBuilder out = new StringBuilder("#");
    final Map<Slot, Integer> indices = new LinkedHashMap<>();

    void write(Object value) {
      if (value instanceof String text) {
        writeText(text);
      } else if (value instanceof Boolean || value instanceof BigDecimal) {
        out.append(value);
      } else if (value instanceof List<?> items) {
        JsonText.join(out, '[', items, this::write, ']');
      } else if (value instanceof Map<?, ?> members) {
        JsonText.join(out, '{', new TreeMap<>(members).entrySet(), this::writeMember, '}');
      } else if (value instanceof BigInteger integer) {
        out.append(integer.signum() < 0 ? "\"" : "\"+").append(integer).append('"');
      } else if (value instanceof Constant constant) {
        out.append(spell(constant));
      } else if (value instanceof Reference reference) {
        writeReference(reference);
      } else if (value instanceof Symbol symbol) {
        JsonText.quote(out, "%" + symbol.name());
      } else if (value instanceof Failure failure) {
        writeMarkedObject("#error", failure.message(), "name", failure.name());
      } else if (value instanceof Tagged tagged) {
        writeMarkedObject("#tag", tagged.tag(), "payload", tagged.payload());
      } else {
        throw new IllegalArgumentException(value.getClass() + " is not passable");
      }
    }

    private void writeText(String text) {
      JsonText.quote(out, isMarked(text) ? "!" + text : text);
    }

    private void writeMember(Map.Entry<?, ?> member) {
      writeText((String) member.getKey());
      out.append(':');
      write(member.getValue());
    }

    private void writeMarkedObject(String mark, String text, String name, Object value) {
      JsonText.quote(out.append('{'), mark).append(':');
      writeText(text);
      out.append(',');
      writeMember(Map.entry(name, value));
      out.append('}');
    }

    private void writeReference(Reference reference) {
      Slot slot = reference.slot();
      boolean described =
          indices.putIfAbsent(slot, indices.size()) == null && !reference.alleged().isEmpty();
      JsonText.quote(
          out,
          (slot.isPromise() ? "&" : "$")
              + indices.get(slot)
              + (described ? "." + reference.alleged() : ""));
    }
  }

  private static final class Reader extends PassableReader {
    private final List<? extends Slot> slots;

    Reader(List<? extends Slot> slots) {
      this.slots = slots;
    }

    @Override
    protected Object string(String text) {
      if (!isMarked(text)) {
        return text;
      }
      return switch (text.charAt(0)) {
        case '!' -> text.substring(1);
        case '%' -> new Symbol(text.substring(1));
        case '+', '-' -> bigint(match(BIGINT, text).group());
        case '$', '&' -> reference(match(REFERENCE, text));
        default ->
            Arrays.stream(Constant.values())
                .filter(constant -> spell(constant).equals('"' + text + '"'))
                .findFirst()
                .orElseThrow(Smallcaps::malformed);
      };
    }

    @Override
    protected Object number(String literal) {
      return JsonText.decimal(literal);
    }

    @Override
    protected Object object(Map<String, Object> members) {
      if (members.get("#error") instanceof String message) {
        return new Failure(members.get("name") instanceof String name ? name : "Error", message);
      }
      if (members.get("#tag") instanceof String tag) {
        return new Tagged(tag, members.getOrDefault("payload", Constant.UNDEFINED));
      }
      Map<String, Object> unescaped = new LinkedHashMap<>();
      members.forEach(
          (key, value) -> {
            if (!(string(key) instanceof String name)) {
              throw malformed();
            }
            unescaped.put(name, value);
          });
      return unescaped;
    }

    private static BigInteger bigint(String signed) {
      if (signed.length() - 1 > BIGINT_DIGITS_MAX) {
        BadInput refusal = malformed();
        throw new PastLimit(requireNonNull(refusal.getMessage()), refusal);
      }
      return new BigInteger(signed);
    }

    private Reference reference(Matcher parts) {
      int index = Integer.parseInt(parts.group(1));
      if (index >= slots.size()) {
        throw malformed();
      }
      return new Reference(slots.get(index), Objects.requireNonNullElse(parts.group(2), ""));
    }

    private static Matcher match(Pattern pattern, String text) {
      Matcher matcher = pattern.matcher(text);
      if (!matcher.matches()) {
        throw malformed();
      }
      return matcher;
    }
  }
}
