package org.vatchain.client.grpc;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waiting for something that happens in another process. */
public final class Poll {
  private static final Duration INTERVAL_MIN = Duration.ofMillis(10);
  private static final Duration INTERVAL_MAX = Duration.ofMillis(100);

  private Poll() {}

  /** Whether the condition came true in time. */
  public static boolean within(Duration patience, BooleanSupplier condition) {
    return first(patience, () -> Optional.of(condition.getAsBoolean()).filter(met -> met))
        .isPresent();
  }

  /** The first value that the probe yields, or nothing if it yields none in time. */
  public static <T> Optional<T> first(Duration patience, Supplier<Optional<T>> probe) {
    Stopwatch waited = Stopwatch.createStarted();
    Optional<T> value = probe.get();
    while (value.isEmpty() && waited.elapsed().compareTo(patience) < 0) {
      // What comes soon is seen soon.
      Uninterruptibles.sleepUninterruptibly(
          Comparators.min(INTERVAL_MIN.plus(waited.elapsed().dividedBy(4)), INTERVAL_MAX));
      value = probe.get();
    }
    return value;
  }
}
