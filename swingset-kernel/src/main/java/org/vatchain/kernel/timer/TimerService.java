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
    repeat(vat, Series.from(vat, delay, interval), handler, CancelToken.optional(token));
  }

  public Repeater makeRepeater(Vat vat, Object delay, Object interval) {
    return new Repeater(new Agenda(vat).nextId(), Series.from(vat, delay, interval));
  }

  public Notifier makeNotifier(Vat vat, Object delay, Object interval, @Nullable Object token) {
    Agenda agenda = new Agenda(vat);
    Notifier notifier =
        new Notifier(
            agenda.nextId(), Series.from(vat, delay, interval), CancelToken.optional(token));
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

  /** Wakes one handler at a time, until it is disabled. */
  @StandIn("timerRepeater repeater")
  public record Repeater(long id, Series series) implements Remotable {
    public void schedule(Vat vat, Presence handler) {
      CancelToken token = CancelToken.inside(this);
      Refusal.unless(!new Agenda(vat).hasEvents(token), "repeater already scheduled");
      repeat(vat, series, handler, token);
    }

    public void disable(Vat vat) {
      new Agenda(vat).cancel(CancelToken.inside(this));
    }
  }

  /** Tells the latest time of a series that has been reached, or waits for the next. */
  @StandIn("timerNotifier notifier")
  public record Notifier(long id, Series series, @Nullable CancelToken token) implements Remotable {
    public Series.@Nullable Update getUpdateSince(Vat vat, @Nullable BigInteger updateCount) {
      BigInteger now = Timestamp.now(vat);
      Optional<Series.Update> last =
          token == null ? Optional.empty() : new Agenda(vat).finalUpdate(id);
      if (last.isPresent()) {
        return last.get();
      }
      BigInteger count = series.countAt(now);
      if (count.signum() > 0 && !count.equals(updateCount)) {
        return series.latestAt(now);
      }
      answerAt(vat, series.timeAfter(now), series, token);
      return null;
    }

    public TickIterator asyncIterator(Vat vat) {
      return new TickIterator(new Agenda(vat).nextId(), this);
    }
  }
}
