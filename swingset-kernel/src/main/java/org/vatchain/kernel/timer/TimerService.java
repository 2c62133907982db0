package org.vatchain.kernel.timer;

import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.kernel.timer.TimerVat.Clock;
import org.vatchain.kernel.timer.TimerVat.TimerBrand;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.StandIn;
import org.vatchain.worker.javavat.Vat;

/** Agoric's timer service. A timer may fire late, but never early. */
@StandIn("timerService")
public record TimerService() implements Remotable {
  private static final String ZERO_INTERVAL = "interval must be nonzero";

  public Timestamp getCurrentTimestamp(Vat vat) {
    return Timestamp.of(Timestamp.now(vat));
  }

  public Clock getClock() {
    return new Clock();
  }

  public TimerBrand getTimerBrand() {
    return new TimerBrand();
  }

  public Timestamp setWakeup(Vat vat, Object when, Presence handler, @Nullable Object token) {
    BigInteger time = Timestamp.absolute(when);
    new Agenda(vat).add(time, new Event(null, handler, null, null, CancelToken.optional(token)));
    return Timestamp.of(time);
  }

  public void wakeAt(Vat vat, Object when, @Nullable Object token) {
    answerAt(vat, Timestamp.absolute(when), null, CancelToken.optional(token));
  }

  public void delay(Vat vat, Object delay, @Nullable Object token) {
    answerAt(
        vat, Timestamp.now(vat).add(Timestamp.relative(delay)), null, CancelToken.optional(token));
  }

  public void repeatAfter(
      Vat vat, Object delay, Object interval, Presence handler, @Nullable Object token) {
    Series series = Series.from(vat, delay, interval, "interval must be positive");
    repeat(vat, series, handler, CancelToken.optional(token));
  }

  public Repeater makeRepeater(Vat vat, Object delay, Object interval) {
    return new Repeater(new Agenda(vat).nextId(), Series.from(vat, delay, interval, ZERO_INTERVAL));
  }

  public Notifier makeNotifier(Vat vat, Object delay, Object interval, @Nullable Object token) {
    Agenda agenda = new Agenda(vat);
    Notifier notifier =
        new Notifier(
            agenda.nextId(),
            Series.from(vat, delay, interval, ZERO_INTERVAL),
            CancelToken.optional(token));
    if (notifier.token != null) {
      agenda.addNotifier(notifier.id, notifier.series, notifier.token);
    }
    return notifier;
  }

  /** What is no token has no events. */
  public void cancel(Vat vat, @Nullable Object token) {
    CancelToken.from(token).ifPresent(new Agenda(vat)::cancel);
  }

  private static void answerAt(
      Vat vat, BigInteger time, @Nullable Series series, @Nullable CancelToken token) {
    new Agenda(vat).add(time, new Event(null, null, vat.defer(), series, token));
  }

  private static void repeat(
      Vat vat, Series series, Presence handler, @Nullable CancelToken token) {
    BigInteger now = Timestamp.now(vat);
    BigInteger first = series.start().equals(now) ? now : series.timeAfter(now);
    new Agenda(vat).add(first, new Event(null, handler, null, series, token));
  }

  /** Wakes one handler until that fails, and takes no other until it is disabled. */
  @StandIn("timerRepeater repeater")
  public record Repeater(long id, Series series) implements Remotable {
    public void schedule(Vat vat, Presence handler) {
      CancelToken token = CancelToken.inside(this);
      Refusal.unless(
          !new Agenda(vat).hasEvents(token) && failed(vat).get(key()).isEmpty(),
          "repeater already scheduled");
      repeat(vat, series, handler, token);
    }

    public void disable(Vat vat) {
      new Agenda(vat).cancel(CancelToken.inside(this));
      failed(vat).remove(key());
    }

    void noteFailure(Vat vat) {
      failed(vat).put(key(), true);
    }

    private String key() {
      return Long.toString(id);
    }

    private static RecentTable<Boolean> failed(Vat vat) {
      return new RecentTable<>(vat, "failed", Boolean.class);
    }
  }

  /** Tells the latest time of a series that has been reached, or waits for the next. */
  @StandIn("timerNotifier notifier")
  public record Notifier(long id, Series series, @Nullable CancelToken token) implements Remotable {
    public Series.@Nullable Update getUpdateSince(Vat vat, @Nullable Object updateCount) {
      Optional<Series.Update> news = newsSince(vat, updateCount);
      if (news.isEmpty()) {
        answerAt(vat, series.timeAfter(Timestamp.now(vat)), series, token);
      }
      return news.orElse(null);
    }

    /** The update that needs no waiting for, if there is one. */
    Optional<Series.Update> newsSince(Vat vat, @Nullable Object updateCount) {
      Optional<Series.Update> last =
          token == null ? Optional.empty() : new Agenda(vat).finalUpdate(id);
      BigInteger now = Timestamp.now(vat);
      BigInteger count = series.countAt(now);
      return last.isEmpty() && count.signum() > 0 && !count.equals(updateCount)
          ? Optional.of(series.latestAt(now))
          : last;
    }

    public TickIterator asyncIterator(Vat vat) {
      return new TickIterator(new Agenda(vat).nextId(), this);
    }
  }
}
