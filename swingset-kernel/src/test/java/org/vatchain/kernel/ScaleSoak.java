package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.VatSpec;

/** Long runs that print their figures. They are not part of the tests; see the docs on testing. */
class ScaleSoak {
  @TempDir Path home;

  @Test
  void aMillionDeliveriesOfCreateAndDropLeaveStateAndMemoryFlat() throws IOException {
    List<Long> heaps = new ArrayList<>();
    List<Long> disks = new ArrayList<>();
    try (TestChain chain =
        new TestChain(
            home,
            Load.options(KernelOptions.parallel()),
            Load.genesis(KernelParams.DEFAULT, false))) {
      Audit before = chain.settle();
      for (int round = 1; round <= 10; round++) {
        // Each call is a message and a notification.
        chain.block(
            IntStream.range(0, 50)
                .mapToObj(i -> new Action.CallRoot("", "a", "churn", "[1000,\"a\",\"b\"]"))
                .toArray(Action[]::new));
        chain.runUntilIdle();
        assertThat(chain.settle()).isEqualTo(before);
        heaps.add(heapMegabytes());
        disks.add(diskMegabytes());
      }
    }
    System.out.println(
        "after each 100,000 deliveries: heap " + heaps + " MB, disk " + disks + " MB");

    assertThat(Iterables.getLast(heaps)).isLessThan(heaps.get(1) + 10);
    assertThat(Iterables.getLast(disks)).isLessThan(disks.get(1) * 3 / 2);
  }

  @Test
  void aThousandVatsFitInFourGigabytesAndCostNothingWhenIdle() throws IOException {
    long fewMicros;
    try (TestChain few = tinyVats("few", 1)) {
      fewMicros = microsPerBlock(few);
    }
    try (TestChain many = tinyVats("many", 1000)) {
      many.block(
          IntStream.range(0, 1000)
              .mapToObj(i -> new Action.CallRoot("ping" + i, "t" + i, "ping", "[]"))
              .toArray(Action[]::new));
      assertThat(many.await("ping999")).isEqualTo("1");
      many.runUntilIdle();
      long manyMicros = microsPerBlock(many);
      long engines = ProcessHandle.current().children().count();
      long megabytes =
          peakMegabytes(ProcessHandle.current())
              + ProcessHandle.current().children().mapToLong(ScaleSoak::peakMegabytes).sum();
      int files = Directories.list(Path.of("/proc/self/fd")).size();
      System.out.printf(
          "1,000 vats: %d engines, %d open files, %d MB at peak; a block takes %d us, and %d us with one vat%n",
          engines, files, megabytes, manyMicros, fewMicros);

      assertThat(engines).isLessThanOrEqualTo(100);
      assertThat(megabytes).isLessThan(4096);
      assertThat(manyMicros).isLessThan(2 * fewMicros);
    }
  }

  @Test
  void twoHundredGeneratedProgramsGiveWhatAgoricGave() throws IOException {
    Scenario.load("programs").run(home, KernelOptions.parallel());
  }

  /** Nearly every delivery evicts a vat, so these take minutes. */
  @ParameterizedTest
  @ValueSource(strings = {"gc", "zoe"})
  void oneVatOnlineChangesNoHash(String name) throws IOException {
    Scenario scenario = Scenario.load(name);

    assertThat(
            scenario.run(home.resolve("evicting"), KernelOptions.parallel().withVatsOnlineMax(1)))
        .isEqualTo(scenario.run(home.resolve("serial"), KernelOptions.serial()));
  }

  @Test
  void javaVatsShowWhatTheKernelItselfSustains() {
    try (TestChain chain =
        new TestChain(
            home,
            Load.options(KernelOptions.parallel()),
            Load.genesis(KernelParams.DEFAULT, true))) {
      for (int round = 0; round < 10; round++) {
        long before = chain.deliveries;
        long start = System.nanoTime();
        assertThat(chain.callRoot("a", "fanOut", "[250,200]")).isEqualTo("\"done\"");
        long deliveries = chain.deliveries - before;
        System.out.printf(
            "%d deliveries, %d a second%n",
            deliveries, deliveries * 1_000_000_000L / (System.nanoTime() - start));
      }
    }
  }

  private TestChain tinyVats(String name, int count) {
    List<VatSpec> vats =
        IntStream.range(0, count)
            .mapToObj(i -> TestChain.spec("t" + i, new Code.JavaScript("tiny")))
            .toList();
    List<Action.NamedBundle> bundles =
        List.of(new Action.NamedBundle("tiny", TestChain.bundle("tiny")));
    return new TestChain(
        home.resolve(name),
        KernelOptions.parallel(),
        new Action.Genesis(KernelParams.DEFAULT, bundles, vats, null));
  }

  /** The median time of a block with one call. */
  private static long microsPerBlock(TestChain chain) {
    long[] micros = new long[301];
    for (int i = 0; i < micros.length; i++) {
      long start = System.nanoTime();
      chain.block(new Action.CallRoot("", "t0", "ping", "[]"));
      micros[i] = (System.nanoTime() - start) / 1000;
    }
    Arrays.sort(micros);
    return micros[micros.length / 2];
  }

  private static long peakMegabytes(ProcessHandle process) {
    try (Stream<String> status = Files.lines(Path.of("/proc/" + process.pid() + "/status"))) {
      return status
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long heapMegabytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
  }

  private long diskMegabytes() throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      return files.mapToLong(file -> file.toFile().length()).sum() >> 20;
    }
  }
}
