package org.vatchain.node.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableListMultimap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.proto.abci.Event;

class EventQueryTest {
  private static final List<Event> EVENTS = events();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          transfer.to='bob'                             | true  | true
          transfer.to = 'bo'                            | false | false
          transfer.to CONTAINS 'o'                      | true  | true
          transfer.to='bob' AND transfer.amount=5       | true  | true
          transfer.to='bob' AND transfer.amount=70      | true  | false
          transfer.amount>5 AND transfer.amount<=70.5   | true  | true
          transfer.amount>70                            | false | false
          transfer.to>0                                 | false | false
          vat.my-shop.note='a AND b'                    | true  | true
          vat.my-shop.note EXISTS                       | true  | true
          vat.my-shop.other EXISTS                      | false | false
          vat.my-shop.day<DATE 2030-01-03               | true  | true
          vat.my-shop.at=TIME 2030-01-02T01:00:00+01:00 | true  | true
          vat.my-shop.at>TIME 2030-01-02T00:00:00Z      | false | false
          """)
  void aSearchWantsOneEventAndASubscriptionAny(String text, boolean matches, boolean finds) {
    EventQuery query = EventQuery.parse(text);

    assertThat(query.matches(EventQuery.flatten(EVENTS))).isEqualTo(matches);
    assertThat(query.finds(ImmutableListMultimap.of(), EVENTS)).isEqualTo(finds);
  }

  @Test
  void aSearchSeesThePlaceBesideAnyEventButNoAttributeThatIsNotIndexed() {
    var place = ImmutableListMultimap.of("tx.height", "9");
    Event.Builder unindexed = EVENTS.get(0).toBuilder();
    unindexed.getAttributesBuilder(0).setIndex(false);
    EventQuery query = EventQuery.parse("tx.height>=9 AND transfer.to='bob'");

    assertThat(query.finds(place, EVENTS)).isTrue();
    assertThat(query.finds(ImmutableListMultimap.of("tx.height", "8"), EVENTS)).isFalse();
    assertThat(query.finds(place, List.of(unindexed.build()))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a.b",
        "a.b=c",
        "a.b=\"c\"",
        "a.b>'c'",
        "a.b=1 AND",
        "a.b=1 OR a.b=2",
        "a.b=1 and a.c=2",
        "a.b=-1",
        "a.b=DATE 2030-13-01",
        "a.b='c"
      })
  void aMalformedQueryIsPlaced(String text) {
    assertThatThrownBy(() -> EventQuery.parse(text))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("offset");
  }

  private static List<Event> events() {
    Events events = new Events();
    events.emit("transfer", "to", "bob", "amount", "5ubld");
    events.emit("transfer", "to", "carol", "amount", "70ubld");
    events.emit(
        "vat.my-shop", "note", "a AND b", "day", "2030-01-02", "at", "2030-01-02T00:00:00Z");
    return events.toList();
  }
}
