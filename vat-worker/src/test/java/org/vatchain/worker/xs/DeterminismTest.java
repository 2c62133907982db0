package org.vatchain.worker.xs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.worker.xs.XsProcessTest.heapOf;

import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.cdp.Hash;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeterminismTest {
  private static final int DELIVERIES = 600;

  private final XsEngine engine = XsEngine.installed();

  /** What befalls a vat between two deliveries, which must leave no trace. */
  interface Interruption {
    XsProcess after(int delivery, XsProcess process);
  }

  @ParameterizedTest
  @MethodSource("org.vatchain.worker.xs.Probe#all")
  void aProbeHasItsOutcome(Probe probe) {
    assertThat(probe.runOn(engine).outcome()).isEqualTo(probe.outcome());
  }

  @Test
  void aSmallNativeStackChangesNothing() {
    XsEngine cramped = engine.launchedBy(List.of("sh", "-c", "ulimit -s 64; exec \"$@\"", "sh"));
    cramped.verify();
    Probe deep = Probe.all().stream().filter(p -> p.name().equals("deep-classes")).toList().get(0);
    assertThat(deep.runOn(cramped)).isEqualTo(deep.runOn(engine));
  }

  @Test
  void theTimeZoneAndLocaleChangeNothing() {
    engine.launchedBy(List.of("env", "TZ=XYZ-9:30", "LC_ALL=tr_TR.UTF-8")).verify();
  }

  @Test
  void savingWhatWasLoadedGivesTheSameBytes() throws XsFault {
    ToyKernel kernel = new ToyKernel();
    try (XsProcess first = kernel.startVat(engine)) {
      kernel.evaluate(first, "globalThis.all = [new Map([[{}, 1n]]), /a/g, (function* () {})()]");
      byte[] heap = heapOf(first);
      assertThat(heapOf(first)).isEqualTo(heap);
      try (XsProcess second = engine.restore(new ByteArrayInputStream(heap))) {
        assertThat(heapOf(second)).isEqualTo(heap);
      }
    }
  }

  @Test
  void snapshotsAndReloadsLeaveNoTrace() throws XsFault {
    List<String> straight = churn(engine, (delivery, process) -> process);
    assertThat(straight).anyMatch(line -> line.contains("dropImports"));

    Interruption extraSnapshots =
        (delivery, process) -> {
          if (delivery % 97 == 0) {
            heapOf(process);
          }
          return process;
        };
    assertThat(churn(engine, extraSnapshots)).isEqualTo(straight);

    Interruption reloads =
        (delivery, process) -> {
          if (delivery % 41 != 0) {
            return process;
          }
          try (process) {
            return engine.restore(new ByteArrayInputStream(heapOf(process)));
          }
        };
    assertThat(churn(engine, reloads)).isEqualTo(straight);
  }

  /** Returns every syscall and count of computrons of a run, and last the hash of its heap. */
  static List<String> churn(XsEngine engine, Interruption interruption) throws XsFault {
    ToyKernel kernel = new ToyKernel();
    XsProcess process = kernel.startVat(engine);
    try {
      for (int i = 1; i <= DELIVERIES; i++) {
        assertThat(kernel.send(process, "churn", List.of(i, "$0.Alleged: thing"), "o-" + i))
            .isEqualTo(Integer.toString(2 * i));
        if (i % 250 == 0) {
          kernel.call(process, "[\"deliver\",[\"bringOutYourDead\"]]", 0);
        }
        process = interruption.after(i, process);
      }
      kernel.log.add(Hash.of(heapOf(process)).hex());
      return kernel.log;
    } finally {
      process.close();
    }
  }
}
