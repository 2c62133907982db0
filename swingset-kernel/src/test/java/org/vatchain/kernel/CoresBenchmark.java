package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.Span;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.solo.SoloChain;

/**
 * Projects each workload's speed on more cores from a serial run, and checks that on one and two.
 */
final class CoresBenchmark {
  private static final int[] CORES = {2, 4, 8, 16, 32, 64};

  @TempDir Path home;

  @Test
  void project() throws IOException {
    System.out.println(
        "| Workload | 1, measured | 2, measured | "
            + Ints.join(" | ", CORES)
            + " | Longest chain |");
    for (String name : List.of("pingpong", "fanout", "compute", "vatstore", "ertp")) {
      Scenario scenario = Scenario.load(name);
      // The first run warms Java up.
      trace(scenario, KernelOptions.parallel(2), "0-1");
      TaskGraph graph =
          new TaskGraph(
              trace(scenario, KernelOptions.serial(), "0"), KernelParams.DEFAULT.windowSize());
      LongStream measured =
          LongStream.of(
              micros(trace(scenario, KernelOptions.parallel(1), "0")),
              micros(trace(scenario, KernelOptions.parallel(2), "0-1")));
      String speedUps =
          LongStream.concat(measured, IntStream.of(CORES).mapToLong(graph::micros))
              .mapToObj(micros -> "%.1f×".formatted((double) graph.micros(1) / micros))
              .collect(Collectors.joining(" | "));
      System.out.printf("| %s | %s | %s |%n", name, speedUps, graph.bottleneck());
    }
  }

  /** The steps of a scenario's call, with this process and its engines kept to some cores. */
  @CanIgnoreReturnValue
  private List<BlockTrace.Step> trace(Scenario scenario, KernelOptions options, String cores)
      throws IOException {
    String self = Long.toString(ProcessHandle.current().pid());
    Process pin =
        new ProcessBuilder("taskset", "-acp", cores, self)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(pin.onExit().join().exitValue()).isZero();
    List<BlockTrace.Step> steps = new ArrayList<>();
    try (SoloChain chain =
        SoloChain.start(
            Files.createTempDirectory(home, "run"),
            options.withTracer(block -> steps.addAll(block.steps())),
            scenario.genesis(),
            report -> {})) {
      steps.clear();
      assertThat(
              chain
                  .call(scenario.genesis().bootstrap(), scenario.method(), scenario.argsJson())
                  .json())
          .isEqualTo(scenario.result().toString());
    }
    return steps;
  }

  private static long micros(List<BlockTrace.Step> steps) {
    Span last = Iterables.getLast(steps).span();
    return last.startMicros() + last.micros() - steps.get(0).span().startMicros();
  }
}
