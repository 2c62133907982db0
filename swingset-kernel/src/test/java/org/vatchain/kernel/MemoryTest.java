package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.remote.link.WorkerServer;
import org.vatchain.remote.placement.RemoteOptions;
import org.vatchain.worker.MemoryLimits;
import org.vatchain.xs.liveslots.WorkerVersions;

/** Vats stay within the memory of their process, however much they write and keep. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class MemoryTest {
  /** With {@code -Dvatchain.full}, each call stores 20 MiB under a heap of 512 MB. */
  private static final boolean FULL = Boolean.getBoolean("vatchain.full");

  private static final int HEAP_BYTES = 40 << 20;

  @TempDir Path home;

  static List<String> places() {
    return FULL ? List.of("local", "remote") : List.of("local");
  }

  @ParameterizedTest
  @MethodSource("places")
  void queuedWritesOfManyTimesTheHeapAllRun(String where) throws IOException, InterruptedException {
    Path output = home.resolve("output");
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                FULL ? "-Xmx512m" : "-Xmx64m",
                "-XX:+UseParallelGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Gluttony.class.getName(),
                home.toString(),
                Integer.toString(FULL ? 20 << 20 : 1 << 20),
                where)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      int status = jvm.waitFor();
      int calls = Gluttony.CALLS_TO_FIRST + (Gluttony.VATS - 1) * Gluttony.CALLS_TO_OTHERS;
      assertThat(Files.readAllLines(output)).contains(calls + " fulfilled");
      assertThat(status).isZero();
    } finally {
      jvm.destroyForcibly();
    }
  }

  @Test
  void enginesBeyondTheBudgetAreEvictedAndKeepTheirHeaps() {
    KernelOptions options =
        KernelOptions.parallel(2)
            .withMemory(
                new MemoryLimits(64 << 20, 5L * HEAP_BYTES / 2, MemoryLimits.Copies.DEFAULT));
    Set<ProcessHandle> others = engines();
    try (TestChain chain =
        new TestChain(home, options, Gluttony.genesis(3, KernelParams.DEFAULT))) {
      for (int vat = 0; vat < 3; vat++) {
        assertThat(chain.callRoot("glutton" + vat, "grow", "[" + HEAP_BYTES + "]")).isEqualTo("1");
      }

      Sets.difference(engines(), others).forEach(MemoryTest::awaitBriefly);
      assertThat(Sets.difference(engines(), others)).hasSizeBetween(1, 2);
      assertThat(chain.callRoot("glutton0", "grow", "[1]")).isEqualTo("2");
    }
  }

  @Test
  void aWorkerWithNoMemoryCommitsAheadAndChangesNoHash() {
    KernelOptions local = KernelOptions.parallel(2);
    Path served = home.resolve("worker");
    WorkerServer worker = startWithNoMemory(served, HostAndPort.fromParts("127.0.0.1", 0));
    RemoteOptions remote = new RemoteOptions(List.of(worker.address()), null, false);
    Action.Genesis genesis =
        Gluttony.genesis(1, new KernelParams(1, 1, 1, 64, 300_000_000, 100, 100));
    try (TestChain reference =
            new TestChain(home.resolve("serial"), KernelOptions.serial(), genesis);
        TestChain node = new TestChain(home.resolve("node"), local.withRemote(remote), genesis)) {
      long leadMax = 0;
      for (int block = 0; block < 16; block++) {
        Action[] calls =
            IntStream.range(0, block < 3 ? 4 : 0)
                .mapToObj(
                    call ->
                        new Action.CallRoot(
                            node.step + "/" + call,
                            "glutton0",
                            "store",
                            "[\"" + call + "\", " + (100 + node.step) * 1024 + "]"))
                .toArray(Action[]::new);
        reference.block(calls);
        node.block(calls);
        assertThat(node.hash).as("block %s", block).isEqualTo(reference.hash);
        Report.VatChanged vat = Iterables.getLast(node.vats.values());
        try (StoreReader file = StoreReader.open(new KernelFiles(served).vat(vat.id()))) {
          leadMax = Math.max(leadMax, file.latest().step() - vat.step());
        }
        if (block == 4) {
          worker.close();
          worker = startWithNoMemory(served, remote.workers().get(0));
        } else if (block == 7) {
          node.restart();
        }
      }
      assertThat(leadMax).isPositive();
      assertThat(node.reports).isEqualTo(reference.reports);
    } finally {
      worker.close();
    }
  }

  private static WorkerServer startWithNoMemory(Path directory, HostAndPort address) {
    return WorkerServer.start(
        directory,
        new WorkerServer.Options(
            address,
            null,
            2,
            2,
            new MemoryLimits(0, 0, MemoryLimits.Copies.DEFAULT),
            WorkerVersions.released()));
  }

  /** One that was just killed takes a moment to end. */
  private static void awaitBriefly(ProcessHandle engine) {
    engine.onExit().completeOnTimeout(engine, 300, TimeUnit.MILLISECONDS).join();
  }

  private static Set<ProcessHandle> engines() {
    return ProcessHandle.current().children().collect(Collectors.toSet());
  }
}
