package org.vatchain.app.query;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.vatchain.app.net.Busy;

/**
 * Says which reads and simulations may run a copy of a vat. Each vat has one turn at a time and a
 * part of the line, so that however slow it is, the others go on. Thread-safe.
 */
final class ReadTurns {
  private static final int WAITING_MAX = 32;
  private static final int IN_LINE_PER_VAT_MAX = 16;
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final int inLineMax;
  private final Semaphore running;
  private final Multiset<String> inLine = HashMultiset.create();
  private final Map<String, Semaphore> turnsByVat = new HashMap<>();

  ReadTurns(int runningMax) {
    inLineMax = runningMax + WAITING_MAX;
    running = new Semaphore(runningMax, true);
  }

  /** How many threads may be in here at once. */
  int inLineMax() {
    return inLineMax;
  }

  <T> T take(String vat, Supplier<T> work) {
    Semaphore turn = join(vat);
    try {
      return holding(turn, () -> holding(running, work));
    } finally {
      leave(vat);
    }
  }

  private synchronized Semaphore join(String vat) {
    if (inLine.size() == inLineMax || inLine.count(vat) == IN_LINE_PER_VAT_MAX) {
      throw busy();
    }
    inLine.add(vat);
    return turnsByVat.computeIfAbsent(vat, unused -> new Semaphore(1, true));
  }

  private synchronized void leave(String vat) {
    inLine.remove(vat);
    turnsByVat.keySet().retainAll(inLine.elementSet());
  }

  private static <T> T holding(Semaphore turns, Supplier<T> work) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turns, PATIENCE)) {
      throw busy();
    }
    try {
      return work.get();
    } finally {
      turns.release();
    }
  }

  private static StatusRuntimeException busy() {
    return Busy.with("calls on copies of vats").asRuntimeException();
  }
}
