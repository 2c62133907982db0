package org.vatchain.kernel.timer;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;

/** The timer's events, by time and by cancel token. */
record Agenda(Vat vat) {
  /** A larger crowd is woken over several deliveries. */
  private static final int EVENTS_PER_RING_MAX = 100;

  /** Later times are all filed under this one, which no block reaches. */
  private static final BigInteger NEVER = BigInteger.valueOf(Long.MAX_VALUE);

  /**
   * Schedules a repeating handler again once it has dealt with a wake, and drops it if it fails.
   */
  record Rescheduler(String id) implements Watcher<Object> {
    @Override
    public Class<Object> valueType() {
      return Object.class;
    }

    @Override
    public void onFulfilled(Vat vat, Object value) {
      Agenda agenda = new Agenda(vat);
      agenda.events().get(id).ifPresent(event -> agenda.repeat(id, event));
    }

    @Override
    public void onRejected(Vat vat, Object reason) {
      Agenda agenda = new Agenda(vat);
      agenda
          .events()
          .get(id)
          .map(Event::token)
          .flatMap(CancelToken::repeater)
          .ifPresent(repeater -> repeater.noteFailure(vat));
      agenda.remove(id);
    }
  }

  void setAlarmClock(Presence alarm) {
    vat.table("alarm", Presence.class).put("", alarm);
  }

  Presence alarmClock() {
    return vat.table("alarm", Presence.class).get("").orElseThrow();
  }

  long nextId() {
    Table<Long> ids = vat.table("ids", Long.class);
    long id = ids.get("").orElse(0L) + 1;
    ids.put("", id);
    return id;
  }

  /** Adds an event, which fires at once if its time has come. */
  void add(BigInteger time, Event event) {
    String id = sortable(nextId());
    new Setters(vat).add(id);
    fileUnderToken(id, event);
    if (time.compareTo(Timestamp.now(vat)) <= 0) {
      events().put(id, event);
      fire(id, event);
    } else {
      schedule(id, event.at(time));
    }
  }

  /** As on Agoric, handlers are woken before promises are resolved. */
  void fireDueEvents() {
    List<Runnable> answers = new ArrayList<>();
    String key = "";
    for (int i = 0; i < EVENTS_PER_RING_MAX; i++) {
      key = byTime().keyAfter(key).orElse(null);
      if (key == null || timeOf(key).compareTo(Timestamp.now(vat)) > 0) {
        break;
      }
      String id = byTime().get(key).orElseThrow();
      Event event = events().get(id).orElseThrow();
      if (event.handler() == null) {
        answers.add(() -> fire(id, event));
      } else {
        fire(id, event);
      }
    }
    answers.forEach(Runnable::run);
    byTime().keyAfter("").ifPresent(this::setAlarm);
  }

  boolean hasEvents(CancelToken token) {
    String prefix = token.key() + " ";
    return byToken().keyAfter(prefix).orElse("").startsWith(prefix);
  }

  void cancel(CancelToken token) {
    String prefix = token.key() + " ";
    for (String key = byToken().keyAfter(prefix).orElse("");
        key.startsWith(prefix);
        key = byToken().keyAfter(key).orElse("")) {
      String id = key.substring(prefix.length());
      Event event = events().get(id).orElseThrow();
      remove(id);
      if (event.handler() == null) {
        announceCancellation(id, event);
      }
    }
  }

  /** Keeps a notifier's place under its token, so that cancelling ends the notifier. */
  void addNotifier(long notifier, Series series, CancelToken token) {
    String id = sortable(notifier);
    new Setters(vat).add(id);
    byToken().put(token.key() + " " + id, true);
    events().put(id, new Event(null, null, null, series, token));
  }

  /** The last state of a notifier with a token, if it has been cancelled: long ago, that of now. */
  Optional<Series.Update> finalUpdate(long notifier) {
    String id = sortable(notifier);
    return events().get(id).isPresent()
        ? Optional.empty()
        : Optional.of(finalUpdates().get(id).orElseGet(this::lastUpdate));
  }

  private Series.Update lastUpdate() {
    return new Series.Update(Timestamp.of(Timestamp.now(vat)), null);
  }

  private void announceCancellation(String id, Event event) {
    Series.Update last = lastUpdate();
    if (event.resolver() == null) {
      finalUpdates().put(id, last);
    } else if (event.series() == null) {
      vat.reject(event.resolver(), "TimerCancelled");
    } else {
      vat.resolve(event.resolver(), last);
    }
  }

  private void fire(String id, Event event) {
    BigInteger now = Timestamp.now(vat);
    if (event.handler() != null) {
      new Setters(vat).actForSetterOf(id);
    }
    if (event.handler() != null && event.series() != null) {
      unschedule(id, event);
      events().put(id, event.at(null));
      vat.watch(vat.send(event.handler(), "wake", Timestamp.of(now)), new Rescheduler(id));
      return;
    }
    remove(id);
    if (event.handler() != null) {
      vat.send(event.handler(), "wake", Timestamp.of(now));
    } else {
      vat.resolve(
          requireNonNull(event.resolver()),
          event.series() == null ? Timestamp.of(now) : event.series().latestAt(now));
    }
  }

  /** Under a new id, so that it comes after all that is due at the same time already. */
  private void repeat(String id, Event event) {
    String renamed = sortable(nextId());
    new Setters(vat).move(id, renamed);
    remove(id);
    fileUnderToken(renamed, event);
    schedule(renamed, event.at(requireNonNull(event.series()).timeAfter(Timestamp.now(vat))));
  }

  private void fileUnderToken(String id, Event event) {
    if (event.token() != null) {
      byToken().put(event.token().key() + " " + id, true);
    }
  }

  private void schedule(String id, Event event) {
    String key = timeKey(id, requireNonNull(event.time()));
    events().put(id, event);
    byTime().put(key, id);
    if (byTime().keyAfter("").orElseThrow().equals(key)) {
      setAlarm(key);
    }
  }

  private void unschedule(String id, Event event) {
    if (event.time() != null) {
      byTime().remove(timeKey(id, event.time()));
    }
  }

  private void remove(String id) {
    events()
        .get(id)
        .ifPresent(
            event -> {
              unschedule(id, event);
              if (event.token() != null) {
                byToken().remove(event.token().key() + " " + id);
              }
              events().remove(id);
              new Setters(vat).remove(id);
            });
  }

  /** An alarm for an event that is then cancelled rings for nothing, which is harmless. */
  private void setAlarm(String timeKey) {
    vat.send(alarmClock(), "set", timeOf(timeKey));
  }

  private static String timeKey(String id, BigInteger time) {
    return sortable(time.min(NEVER).longValue()) + id;
  }

  private static BigInteger timeOf(String timeKey) {
    return BigInteger.valueOf(HexFormat.fromHexDigitsToLong(timeKey, 0, 16));
  }

  private static String sortable(long number) {
    return HexFormat.of().toHexDigits(number);
  }

  private Table<Event> events() {
    return vat.table("events", Event.class);
  }

  private Table<String> byTime() {
    return vat.table("byTime", String.class);
  }

  private Table<Boolean> byToken() {
    return vat.table("byToken", Boolean.class);
  }

  private RecentTable<Series.Update> finalUpdates() {
    return new RecentTable<>(vat, "final", Series.Update.class);
  }
}
