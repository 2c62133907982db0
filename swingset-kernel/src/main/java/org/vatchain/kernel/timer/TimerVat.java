package org.vatchain.kernel.timer;

import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.StandIn;
import org.vatchain.worker.javavat.Vat;

/** The timer's root and its plain objects. */
public final class TimerVat implements JavaVat {
  @Override
  public String name() {
    return "timer";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    new Agenda(vat).setAlarmClock(parameters.get("alarm", Presence.class));
    return new Root();
  }

  /** Held by the bootstrap vat and by the kernel. */
  @StandIn("root")
  public record Root() implements Remotable {
    /** The device is Agoric's way to the clock. Here the time comes with each delivery. */
    public TimerService createTimerService(@Nullable Object device) {
      return new TimerService();
    }

    public void hear(Vat vat, String party) {
      new Setters(vat).hear(party);
    }

    public void ring(Vat vat) {
      new Agenda(vat).fireDueEvents();
    }
  }

  /** Tells this timer's times from any other's. */
  @StandIn("timerBrand")
  public record TimerBrand() implements Remotable {
    public boolean isMyTimerService(@Nullable Object alleged) {
      return alleged instanceof TimerService;
    }

    public boolean isMyClock(@Nullable Object alleged) {
      return alleged instanceof Clock;
    }
  }

  /** Reads the time, and can set no timer. */
  @StandIn("timerClock")
  public record Clock() implements Remotable {
    public Timestamp getCurrentTimestamp(Vat vat) {
      return Timestamp.of(Timestamp.now(vat));
    }

    public TimerBrand getTimerBrand() {
      return new TimerBrand();
    }
  }
}
