package org.vatchain.xs.vat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.xs.vat.VatDriver.ROOT;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.VatOutput;

/**
 * Faults a small vat after runs of sound calls, and times the fault together with the next call.
 */
final class UndoBenchmark {
  private static final int ROUNDS = 60;
  private static final long LIMIT = 300_000;

  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(ints = {1, 400})
  void aFaultAndTheNextCall(int callsBetweenMax) {
    Random random = new Random(1);
    List<Double> millis = new ArrayList<>();
    try (VatDriver vat = VatDriver.javaScript(home)) {
      int total = 0;
      for (int round = 0; round < ROUNDS; round++) {
        for (int calls = 1 + random.nextInt(callsBetweenMax); calls > 0; calls--) {
          vat.json("put", "key" + random.nextInt(100), round);
        }
        Stopwatch stopwatch = Stopwatch.createStarted();
        VatOutput fault =
            vat.run(VatDriver.message(ROOT, vat.nextResult(), "overdo", "loop"), LIMIT);
        String sum = vat.json("add", 1);
        millis.add(stopwatch.elapsed().toNanos() / 1e6);

        assertThat(fault.outcome()).isInstanceOf(Outcome.Undone.class);
        assertThat(sum).isEqualTo(Integer.toString(++total));
      }
    }
    System.out.printf(
        "up to %d calls between: the first %.1f ms; then median %.1f ms, 95%% %.1f ms, longest %.1f ms%n",
        callsBetweenMax,
        millis.remove(0),
        Quantiles.median().compute(millis),
        Quantiles.percentiles().index(95).compute(millis),
        Collections.max(millis));
  }
}
