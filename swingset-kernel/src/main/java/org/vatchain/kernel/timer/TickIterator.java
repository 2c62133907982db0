package org.vatchain.kernel.timer;

import java.math.BigInteger;
import org.vatchain.kernel.timer.TimerService.Notifier;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.StandIn;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;

/** Goes through a notifier's updates, skipping those that passed while the reader was busy. */
@StandIn("timerIterator")
public record TickIterator(long id, Notifier notifier) implements Remotable {
  /** What {@code next} answers. */
  public record Step(Timestamp value, boolean done) {}

  public void next(Vat vat) {
    new Setters(vat).actForCaller();
    Promise update =
        vat.send(
            notifier,
            "getUpdateSince",
            seen(vat).get(Long.toString(id)).orElse(BigInteger.ONE.negate()));
    vat.watch(update, new Answer(id, vat.defer()));
  }

  /** An iterator that has been forgotten here gives the latest tick once more. */
  private static RecentTable<BigInteger> seen(Vat vat) {
    return new RecentTable<>(vat, "seen", BigInteger.class);
  }

  record Answer(long id, Resolver resolver) implements Watcher<Series.Update> {
    @Override
    public Class<Series.Update> valueType() {
      return Series.Update.class;
    }

    @Override
    public void onFulfilled(Vat vat, Series.Update update) {
      if (update.updateCount() != null) {
        seen(vat).put(Long.toString(id), update.updateCount());
      }
      vat.resolve(resolver, new Step(update.value(), update.updateCount() == null));
    }
  }
}
