package org.vatchain.xs.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.xs.process.ToyKernel.COMPUTRONS_MAX;

import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No computron takes ten times a plain loop's CPU time. {@link MeterSurvey} tries far more. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MeterTest {
  private static final double RATIO_MAX = 10;

  /** What a step that ends with a snapshot is charged for it. */
  private static final int SNAPSHOT_BYTES_PER_COMPUTRON = 2;

  /** Small objects, linked in an order that defeats the CPU's caches. */
  private static final String SCATTER =
      """
      globalThis.all = Array.from({ length: 2e5 }, (_, i) => ({ i }));
      all.forEach((object, i) => (object.next = all[(i * 7919) % all.length]));
      """;

  private static final XsEngine ENGINE = XsEngine.SECOND;
  private static double loopNanos;

  private final ToyKernel kernel = new ToyKernel();

  @BeforeAll
  static void timeAPlainLoop() throws Exception {
    loopNanos = nanosPerComputron("for (;;) {}", 2 * COMPUTRONS_MAX);
  }

  static Stream<Probe> timedProbes() {
    return Probe.all().stream().filter(Probe::timed);
  }

  /** Each is compared with a plain loop that runs to the same limit. */
  @ParameterizedTest
  @MethodSource("timedProbes")
  void aProbeEndsInTime(Probe probe) throws Exception {
    CpuTime.Work work =
        process -> assertThat(probe.runIn(process).outcome()).isEqualTo(probe.outcome());

    assertBounded(
        probe.name(), () -> (double) CpuTime.nanos(ENGINE.start(), work) / COMPUTRONS_MAX);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Array.from({ length: 3e4 }, (_, i) => (i * 7919) % 3e4).sort()",
        "String(7n ** 20000n / 3n ** 9000n)",
        "/[\\p{L}\\p{N}]+?!/iu.test('\u00e9'.repeat(3e4))",
        "'\u00e9a '.repeat(1e4).toUpperCase().split(' ').join()",
      })
  void builtInsAreCharged(String expression) throws Exception {
    assertBounded(
        expression, () -> nanosPerComputron("for (;;) " + expression, COMPUTRONS_MAX / 4));
  }

  @Test
  void reapingIsCharged() throws Exception {
    assertBounded("reaping", () -> nanosPerComputron(process -> kernel.reap(process).computrons()));
  }

  @Test
  void snapshotsAreCharged() throws Exception {
    Chore snapshot = process -> XsProcessTest.heapOf(process).length / SNAPSHOT_BYTES_PER_COMPUTRON;
    assertBounded("a snapshot", () -> nanosPerComputron(snapshot));
  }

  /** Returns what it is charged. */
  private interface Chore {
    long run(XsProcess process) throws XsFault;
  }

  /** Repeats a chore in a vat with a large heap. */
  private double nanosPerComputron(Chore chore) throws XsFault {
    try (XsProcess process = kernel.startVat(ENGINE)) {
      process.evaluate(SCATTER, Long.MAX_VALUE, kernel);
      long before = nanosSoFar(process);
      long computrons = 0;
      while (computrons < COMPUTRONS_MAX / 5) {
        computrons += chore.run(process);
      }
      return (double) (nanosSoFar(process) - before) / computrons;
    }
  }

  private static double nanosPerComputron(String script, long limit) throws Exception {
    CpuTime.Work work =
        process ->
            assertThatThrownBy(() -> process.evaluate(script, limit, new ToyKernel()))
                .hasMessageContaining("computrons");
    return (double) CpuTime.nanos(ENGINE.start(), work) / limit;
  }

  private static long nanosSoFar(XsProcess process) {
    ProcessHandle handle = ProcessHandle.of(process.pid()).orElseThrow();
    return handle.info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static void assertBounded(String name, Callable<Double> nanos) throws Exception {
    double ratio = nanos.call() / loopNanos;
    // A busy neighbour can only add time.
    for (int retry = 0; retry < 3 && ratio >= RATIO_MAX; retry++) {
      ratio = nanos.call() / loopNanos;
    }
    System.out.printf("%4.1fx %s%n", ratio, name);
    assertThat(ratio).as(name).isLessThan(RATIO_MAX);
  }
}
