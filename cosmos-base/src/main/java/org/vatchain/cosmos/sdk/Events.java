package org.vatchain.cosmos.sdk;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.EventAttribute;

/** The events of a message, or of a block. */
public final class Events {
  /** A value that is too long, or too common, for CometBFT to index. */
  public record Unindexed(String value) {}

  private final List<Event> events = new ArrayList<>();

  /** Adds an event whose attributes are given as key, value, key, value and so on. */
  public void emit(String type, Object... keysAndValues) {
    Event.Builder event = Event.newBuilder().setType(type);
    for (int i = 0; i < keysAndValues.length; i += 2) {
      event.addAttributes(attribute(keysAndValues[i], keysAndValues[i + 1]));
    }
    events.add(event.build());
  }

  /** Adds the events of one message, each marked with its index. */
  public void addMessage(int index, Events message) {
    addAll(message, "msg_index", index);
  }

  /** Adds events, each with one more attribute. */
  public void addAll(Events more, String key, Object value) {
    for (Event event : more.events) {
      events.add(event.toBuilder().addAttributes(attribute(key, value)).build());
    }
  }

  public void addAll(Events more) {
    events.addAll(more.events);
  }

  public List<Event> toList() {
    return List.copyOf(events);
  }

  private static EventAttribute attribute(Object key, Object value) {
    return EventAttribute.newBuilder()
        .setKey(key.toString())
        .setValue(value instanceof Unindexed plain ? plain.value : value.toString())
        .setIndex(!(value instanceof Unindexed))
        .build();
  }
}
