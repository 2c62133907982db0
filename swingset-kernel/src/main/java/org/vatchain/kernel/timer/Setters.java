package org.vatchain.kernel.timer;

import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;

/** Who set each of the timer's events. That party pays for its wakes, and may have only so many. */
record Setters(Vat vat) {
  private static final long EVENTS_MAX = 10_000;

  /** Events from before parties were told apart have this one, which is exempt. */
  private static final String NOBODY = "";

  private static final String HEARD = "heard";
  private static final String TOLD = "told";

  /** The messages that follow are from this party. */
  void hear(String party) {
    parties().put(HEARD, party);
  }

  void add(String event) {
    String party = parties().get(HEARD).orElse(NOBODY);
    long count = counts().get(party).orElse(0L);
    Refusal.unless(count < EVENTS_MAX, "a vat may have " + EVENTS_MAX + " timers at once");
    counts().put(party, count + 1);
    byEvent().put(event, party);
  }

  void move(String event, String renamed) {
    byEvent().get(event).ifPresent(party -> byEvent().put(renamed, party));
    byEvent().remove(event);
  }

  void remove(String event) {
    byEvent()
        .get(event)
        .ifPresent(
            party -> {
              byEvent().remove(event);
              long left = counts().get(party).orElseThrow() - 1;
              if (left == 0) {
                counts().remove(party);
              } else {
                counts().put(party, left);
              }
            });
  }

  /** Has the kernel bill the messages that follow to whoever set an event. */
  void actForSetterOf(String event) {
    actFor(byEvent().get(event).orElse(NOBODY));
  }

  void actForCaller() {
    actFor(parties().get(HEARD).orElse(NOBODY));
  }

  private void actFor(String party) {
    if (!party.equals(parties().get(TOLD).orElse(NOBODY))) {
      parties().put(TOLD, party);
      vat.send(new Agenda(vat).alarmClock(), "actFor", party);
    }
  }

  private Table<String> parties() {
    return vat.table("parties", String.class);
  }

  private Table<String> byEvent() {
    return vat.table("setters", String.class);
  }

  private Table<Long> counts() {
    return vat.table("counts", Long.class);
  }
}
