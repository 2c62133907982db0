package org.vatchain.kernel.timer;

import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.kernel.timer.TimerService.Notifier;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.StandIn;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;
import org.vatchain.worker.passable.Passable;

/** Goes through a notifier's updates, skipping those that passed while the reader was busy. */
@StandIn("timerIterator")
public record TickIterator(long id, Notifier notifier) implements Remotable {
  /** What {@code next} answers. */
  public record Step(Timestamp value, boolean done) {}

  public @Nullable Step next(Vat vat) {
    String key = Long.toString(id);
    Refusal.unless(waiting(vat).get(key).isEmpty(), "timer iterator dislikes overlapping next()");
    BigInteger count = seen(vat).get(key).orElse(BigInteger.ONE.negate());
    Optional<Series.Update> news = notifier.newsSince(vat, count);
    if (news.isPresent()) {
      return stepTo(vat, key, news.get());
    }
    waiting(vat).put(key, true);
    new Setters(vat).actForCaller();
    vat.watch(vat.send(notifier, "getUpdateSince", count), new Answer(id, vat.defer()));
    return null;
  }

  private static Step stepTo(Vat vat, String key, Series.Update update) {
    if (update.updateCount() != null) {
      seen(vat).put(key, update.updateCount());
    }
    return new Step(update.value(), update.updateCount() == null);
  }

  private static Table<Boolean> waiting(Vat vat) {
    return vat.table("waiting", Boolean.class);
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
      waiting(vat).remove(Long.toString(id));
      vat.resolve(resolver, stepTo(vat, Long.toString(id), update));
    }

    @Override
    public void onRejected(Vat vat, Object reason) {
      waiting(vat).remove(Long.toString(id));
      vat.reject(resolver, reason instanceof Passable.Failure failure ? failure.message() : "");
    }
  }
}
