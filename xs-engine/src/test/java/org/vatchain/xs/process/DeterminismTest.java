package org.vatchain.xs.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.xs.process.XsProcessTest.heapOf;

import com.google.common.collect.ImmutableList;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.cdp.Hash;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeterminismTest {
  static final int DELIVERIES = 600;
  static final ImmutableList<String> SMALL_STACK =
      ImmutableList.of("sh", "-c", "ulimit -s 64; exec \"$@\"", "sh");

  private final XsEngine engine = XsEngine.SECOND;

  /** What befalls a vat between two deliveries, which must leave no trace. */
  interface Interruption {
    XsProcess after(XsProcess process);
  }

  /** {@link MeterTest} runs the others. */
  static Stream<Probe> untimedProbes() {
    return Probe.all().stream().filter(probe -> !probe.timed());
  }

  @ParameterizedTest
  @MethodSource("untimedProbes")
  void aProbeHasItsOutcome(Probe probe) {
    assertThat(probe.runOn(engine).outcome()).isEqualTo(probe.outcome());
  }

  @Test
  void aSmallNativeStackChangesNothing() {
    XsEngine cramped = engine.launchedBy(SMALL_STACK);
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
  void snapshotsAndRandomReloadsLeaveNoTrace() throws XsFault {
    List<String> straight = churn(engine, DELIVERIES, process -> process);
    assertThat(straight).anyMatch(line -> line.contains("dropImports"));
    Random random = new Random(1);

    Interruption extraSnapshots =
        process -> {
          if (random.nextInt(100) == 0) {
            heapOf(process);
          }
          return process;
        };
    assertThat(churn(engine, DELIVERIES, extraSnapshots)).isEqualTo(straight);

    Interruption reloads = process -> random.nextInt(40) == 0 ? reload(process) : process;
    assertThat(churn(engine, DELIVERIES, reloads)).isEqualTo(straight);
  }

  @Test
  void aReloadAfterEveryDeliveryLeavesNoTrace() throws XsFault {
    List<String> straight = churn(engine, 24, process -> process);

    assertThat(straight).anyMatch(line -> line.contains("dropImports"));
    assertThat(churn(engine, 24, this::reload)).isEqualTo(straight);
  }

  @Test
  void freeingKeysCostsTheSameWhereverTheHeapsSlotsLie() throws XsFault {
    assertThat(freeKeys(this::reload)).isEqualTo(freeKeys(process -> process));
  }

  @Test
  void whenTheCollectorRunsShowsInNoSyscall() throws XsFault {
    List<String> undisturbed = revisit("");
    // More than the 24 MiB that a small heap may allocate between collections.
    assertThat(revisit("for (let i = 0; i < 32; i++) new ArrayBuffer(1 << 20)"))
        .isEqualTo(undisturbed);

    // This one even clears weak references, as only reaping does, so objects are built again.
    List<String> cleared = revisit("gc()");
    assertThat(cleared).isNotEqualTo(undisturbed);
    assertThat(syscallsIn(cleared)).isEqualTo(syscallsIn(undisturbed));
  }

  /** Returns every syscall and count of computrons of a run, and last the hash of its heap. */
  static List<String> churn(XsEngine engine, int deliveries, Interruption interruption)
      throws XsFault {
    ToyKernel kernel = new ToyKernel();
    XsProcess process = kernel.startVat(engine);
    try {
      for (int i = 1; i <= deliveries; i++) {
        assertThat(kernel.send(process, "churn", List.of(i, "$0.Alleged: thing"), "o-" + i))
            .isEqualTo(Integer.toString(2 * i));
        process = interruption.after(process);
        if (i % (deliveries * 5 / 12) == 0) {
          kernel.reap(process);
          process = interruption.after(process);
        }
      }
      kernel.log.add(Hash.of(heapOf(process)).hex());
      return kernel.log;
    } finally {
      process.close();
    }
  }

  /** Leaves garbage, which a reload drops, and returns what a collection of keys then costs. */
  private long freeKeys(Interruption interruption) throws XsFault {
    ToyKernel kernel = new ToyKernel();
    XsProcess process = kernel.startVat(engine);
    try {
      kernel.evaluate(process, "for (let i = 0; i < 50_000; i++) ({ i }); globalThis.last = {}");
      process = interruption.after(process);
      return process
          .evaluate("for (let i = 0; i < 30_000; i++) Symbol(); 0", Long.MAX_VALUE, kernel)
          .computrons();
    } finally {
      process.close();
    }
  }

  /** Fetches virtual objects that the heap has let go of, running a script before each. */
  private List<String> revisit(String script) throws XsFault {
    ToyKernel kernel = new ToyKernel();
    try (XsProcess process = kernel.startVat(engine)) {
      for (int i = 0; i < 4; i++) {
        kernel.send(process, "shelve", i);
        process.evaluate(script, Long.MAX_VALUE, kernel);
        assertThat(kernel.send(process, "revisit", i / 2)).isEqualTo(Integer.toString(i / 2));
      }
    }
    return kernel.log;
  }

  private static List<String> syscallsIn(List<String> log) {
    return log.stream().filter(line -> line.contains("syscall")).toList();
  }

  private XsProcess reload(XsProcess process) {
    return reload(engine, process);
  }

  static XsProcess reload(XsEngine engine, XsProcess process) {
    try (process) {
      return engine.restore(new ByteArrayInputStream(heapOf(process)));
    }
  }
}
