package org.vatchain.node.dev;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.vatchain.cdp.BadInput;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.EventAttribute;

/**
 * A query in CometBFT's language, such as {@code transfer.recipient='agoric1…' AND tx.height>=5}.
 * Events are given to it flat: each attribute's value under {@code TYPE.KEY}.
 */
public final class EventQuery {
  private record Condition(String tag, Predicate<String> test) {
    boolean holds(ListMultimap<String, String> attributes) {
      return attributes.get(tag).stream().anyMatch(test);
    }
  }

  private static final int CHARS_MAX = 512;
  private static final Pattern NUMBER = Pattern.compile("[0-9]+(\\.[0-9]+)?");
  private static final Pattern CONDITION =
      Pattern.compile(
          "\\s*(?<tag>[\\p{L}_][\\p{L}\\p{Nd}_.-]*+)\\s*(?:EXISTS|(?<sign>CONTAINS|=)\\s*'(?<text>[^']*)'"
              + "|(?<order>[<>]=?|=)\\s*(?:(?<number>[0-9]+(?:\\.[0-9]*)?)"
              + "|DATE (?<date>[0-9-]+)|TIME (?<time>[0-9T:+Z-]+)))\\s*(?<more>AND\\b)?");

  private final List<Condition> conditions;

  private EventQuery(List<Condition> conditions) {
    this.conditions = conditions;
  }

  public static EventQuery parse(String query) {
    if (query.length() > CHARS_MAX) {
      throw new BadInput("maximum query length exceeded");
    }
    List<Condition> conditions = new ArrayList<>();
    Matcher next = CONDITION.matcher(query);
    int offset = 0;
    do {
      if (!next.region(offset, query.length()).lookingAt()) {
        throw malformed(offset, "a condition, such as type.key='text' or tx.height>=5");
      }
      conditions.add(new Condition(next.group("tag"), test(next)));
      offset = next.end();
    } while (next.group("more") != null);
    if (offset < query.length()) {
      throw malformed(offset, "AND");
    }
    return new EventQuery(conditions);
  }

  public static ListMultimap<String, String> flatten(List<Event> events) {
    ListMultimap<String, String> attributes = LinkedListMultimap.create();
    events.forEach(event -> attributes.putAll(flatten(event, any -> true)));
    return attributes;
  }

  private static ListMultimap<String, String> flatten(Event event, Predicate<EventAttribute> seen) {
    return event.getAttributesList().stream()
        .filter(seen)
        .collect(
            ImmutableListMultimap.toImmutableListMultimap(
                attribute -> event.getType() + "." + attribute.getKey(), EventAttribute::getValue));
  }

  /** As a subscription asks: each condition may be met by another event. */
  public boolean matches(ListMultimap<String, String> attributes) {
    return conditions.stream().allMatch(condition -> condition.holds(attributes));
  }

  /**
   * As CometBFT's index asks: the indexed attributes of one event must meet all the conditions.
   *
   * @param place what all the events share, such as {@code tx.height}
   */
  boolean finds(ListMultimap<String, String> place, List<Event> events) {
    List<Condition> left = conditions.stream().filter(each -> !each.holds(place)).toList();
    return left.isEmpty()
        || events.stream()
            .filter(event -> left.get(0).tag().startsWith(event.getType()))
            .anyMatch(
                event -> new EventQuery(left).matches(flatten(event, EventAttribute::getIndex)));
  }

  private static Predicate<String> test(Matcher condition) {
    String text = condition.group("text");
    String order = condition.group("order");
    if (text != null) {
      return condition.group("sign").equals("=") ? text::equals : value -> value.contains(text);
    } else if (order == null) {
      return value -> true;
    }
    Function<String, Optional<BigDecimal>> scale =
        condition.group("number") != null
            ? EventQuery::number
            : condition.group("date") != null ? EventQuery::date : EventQuery::time;
    BigDecimal bound =
        Stream.of("number", "date", "time")
            .map(condition::group)
            .filter(Objects::nonNull)
            .findFirst()
            .flatMap(scale)
            .orElseThrow(() -> malformed(condition.end("order"), "a date or time in RFC 3339"));
    return value -> scale.apply(value).filter(x -> is(order, x.compareTo(bound))).isPresent();
  }

  private static boolean is(String order, int comparison) {
    return order.contains(comparison < 0 ? "<" : comparison > 0 ? ">" : "=");
  }

  /** Its leading digits, so that {@code 5ubld} is 5. */
  private static Optional<BigDecimal> number(String value) {
    Matcher digits = NUMBER.matcher(value).region(0, Math.min(value.length(), 2 * CHARS_MAX));
    return digits.lookingAt() ? Optional.of(new BigDecimal(digits.group())) : Optional.empty();
  }

  private static Optional<BigDecimal> date(String value) {
    return time(value + "T00:00:00Z");
  }

  private static Optional<BigDecimal> time(String value) {
    try {
      OffsetDateTime time = OffsetDateTime.parse(value);
      return Optional.of(
          BigDecimal.valueOf(time.toEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9)));
    } catch (DateTimeParseException notATime) {
      return Optional.empty();
    }
  }

  private static BadInput malformed(int offset, String wanted) {
    return new BadInput("failed to parse query: offset " + offset + ": wanted " + wanted);
  }
}
