package org.vatchain.app.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** Times free reads of the counter example over gRPC, and blocks with and without 200 a second. */
class ReadBenchmark {
  private static final int READS_PER_SECOND = 200;
  private static final int READS = 2000;
  private static final int CALLS_PER_BLOCK = 20;
  private static final int BLOCKS_PER_ROUND = 20;
  private static final int ROUNDS = 5;
  private static final Duration BLOCK_INTERVAL = Duration.ofMillis(100);

  @Test
  void measure(@TempDir Path directory) {
    Bundle counter = Bundler.bundle(List.of(Path.of("../examples/counter/counter.js"))).get(0);
    try (Tally vat = new Tally(directory, TestChain.CONFIG, counter)) {
      System.out.printf("the first read: %.0f ms%n", millis(() -> vat.read("read", "")));
      timeReads(vat);
      Duration node = cpuTime(ProcessHandle.current());
      Duration engines = cpuTimeOfEngines();
      List<Double> alone = timeReads(vat);
      System.out.printf(
          "a read: %s; CPU of node and client %.2f ms, of the engine %.2f ms%n",
          describe(alone),
          cpuTime(ProcessHandle.current()).minus(node).toMillis() / (double) READS,
          cpuTimeOfEngines().minus(engines).toMillis() / (double) READS);

      List<Double> quiet = new ArrayList<>();
      List<Double> read = new ArrayList<>();
      List<Double> beside = Collections.synchronizedList(new ArrayList<>());
      timeBlocks(vat);
      for (int round = 0; round < ROUNDS; round++) {
        quiet.addAll(timeBlocks(vat));
        ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor();
        Future<?> reading =
            reader.scheduleAtFixedRate(
                () -> beside.add(millis(() -> vat.read("read", ""))),
                0,
                1000 / READS_PER_SECOND,
                TimeUnit.MILLISECONDS);
        read.addAll(timeBlocks(vat));
        assertThat(reading).as("no read has failed").isNotDone();
        reader.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(reader);
      }
      System.out.printf("a block with no reads: %s%n", describe(quiet));
      System.out.printf("a block beside reads: %s%n", describe(read));
      System.out.printf("a read beside blocks: %s, of %s%n", describe(beside), beside.size());
      assertThat(Quantiles.median().compute(alone)).isLessThan(10);
      assertThat(Quantiles.median().compute(read))
          .isLessThan(1.25 * Quantiles.median().compute(quiet));
    }
  }

  @CanIgnoreReturnValue
  private static List<Double> timeReads(Tally vat) {
    return Stream.generate(() -> millis(() -> vat.read("read", ""))).limit(READS).toList();
  }

  @CanIgnoreReturnValue
  private static List<Double> timeBlocks(Tally vat) {
    MsgCall[] calls =
        Collections.nCopies(CALLS_PER_BLOCK, Tally.call("increment", "")).toArray(MsgCall[]::new);
    List<Double> times = new ArrayList<>();
    for (int block = 0; block < BLOCKS_PER_ROUND; block++) {
      ByteString tx = vat.chain.sign(ALICE, calls);
      times.add(millis(() -> assertThat(vat.chain.block(tx).getTxResults(0).getLog()).isEmpty()));
      Uninterruptibles.sleepUninterruptibly(BLOCK_INTERVAL);
    }
    return times;
  }

  private static double millis(Runnable work) {
    Stopwatch watch = Stopwatch.createStarted();
    work.run();
    return watch.elapsed().toNanos() / 1e6;
  }

  private static String describe(List<Double> millis) {
    return "median %.2f ms, 99%% %.2f ms"
        .formatted(
            Quantiles.median().compute(millis), Quantiles.percentiles().index(99).compute(millis));
  }

  private static Duration cpuTimeOfEngines() {
    return ProcessHandle.current()
        .children()
        .map(ReadBenchmark::cpuTime)
        .reduce(Duration.ZERO, Duration::plus);
  }

  private static Duration cpuTime(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
