package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;

/** Measures CPU time for each computron that is charged, in vats that must be loaded for a call. */
class ColdVatsBenchmark {
  /** More than a node keeps online, so that calls in turn always find one cold. */
  private static final int VATS = 106;

  private static final long NANOS_PER_TICK = 10_000_000;

  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(ints = {0, 10})
  void aColdVatsComputronTakesAboutAsLongAsAnyOther(int megabytes) throws IOException {
    List<String> names = IntStream.range(0, VATS).mapToObj(i -> "vat" + i).toList();
    Action.Genesis genesis =
        new Action.Genesis(
            KernelParams.DEFAULT,
            List.of(new Action.NamedBundle("toiler", TestChain.bundle("toiler"))),
            Lists.transform(names, name -> TestChain.spec(name, new Code.JavaScript("toiler"))),
            null);
    try (TestChain chain = new TestChain(home, KernelOptions.serial(), genesis)) {
      double loop = nanosPerComputron(chain, names.subList(0, 1), "loop", 40);
      double tiny = nanosPerComputronOfTinyCalls(chain, names.get(0));
      names.forEach(name -> chain.callRoot(name, "grow", "[" + megabytes + "]"));
      names.forEach(name -> chain.callRoot(name, "ping", "[]"));
      double cold = nanosPerComputron(chain, names, "ping", 2);

      System.out.printf(
          "%s MB more heap: %.1f ns when cold, %.1f ns in tiny calls, %.1f ns in a loop%n",
          megabytes, cold, tiny, loop);
      assertThat(tiny / loop).isBetween(0.1, 10.0);
      assertThat(cold / loop).isBetween(0.1, 10.0);
    }
  }

  private static double nanosPerComputron(
      TestChain chain, List<String> names, String method, int rounds) throws IOException {
    long computrons = charged(chain);
    long nanos = cpuNanos();
    for (int round = 0; round < rounds; round++) {
      names.forEach(name -> chain.callRoot(name, method, "[]"));
    }
    return (double) (cpuNanos() - nanos) / (charged(chain) - computrons);
  }

  /** Gives the second of two runs, once Java has compiled what they use. */
  private static double nanosPerComputronOfTinyCalls(TestChain chain, String vat)
      throws IOException {
    Action[] calls = new Action[10_000];
    Arrays.setAll(calls, i -> new Action.CallRoot("tiny" + i, vat, "ping", "[]"));
    double nanosEach = 0;
    for (int run = 0; run < 2; run++) {
      long computrons = charged(chain);
      long nanos = cpuNanos();
      chain.block(calls);
      chain.runUntilIdle();
      nanosEach = (double) (cpuNanos() - nanos) / (charged(chain) - computrons);
    }
    return nanosEach;
  }

  private static long charged(TestChain chain) {
    return chain.vats.values().stream().mapToLong(Report.VatChanged::computrons).sum();
  }

  /** Of this process, and of its engines, living or not: fields 14 to 17 of proc_pid_stat(5). */
  private static long cpuNanos() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    long ticks =
        Splitter.on(' ')
            .splitToStream(stat.substring(stat.lastIndexOf(')') + 2))
            .skip(11)
            .limit(4)
            .mapToLong(Long::parseLong)
            .sum();
    return ticks * NANOS_PER_TICK
        + ProcessHandle.current()
            .children()
            .flatMap(engine -> engine.info().totalCpuDuration().stream())
            .mapToLong(Duration::toNanos)
            .sum();
  }
}
