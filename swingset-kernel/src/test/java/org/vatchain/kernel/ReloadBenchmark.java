package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.bundle.Bundle;

/** Restarts a kernel at every distance from a vat's last heap snapshot, and times the next call. */
final class ReloadBenchmark {
  /** Enough for two snapshots of a small heap. */
  private static final long COMPUTRONS = 250_000_000;

  @TempDir Path home;

  @ParameterizedTest
  @CsvSource({"loop, 0", "spawn, 0", "store, 0", "loop, 50"})
  void longestReload(String work, int heapMegabytes) {
    Bundle bundle = TestChain.bundle("toiler");
    Action.Genesis genesis =
        new Action.Genesis(
            KernelParams.DEFAULT,
            List.of(new Action.NamedBundle("toiler", bundle)),
            List.of(TestChain.spec("toiler", new Code.JavaScript("toiler"))),
            null);
    try (TestChain chain = new TestChain(home, KernelOptions.serial(), genesis)) {
      for (int grown = 0; grown < heapMegabytes; grown += 10) {
        chain.callRoot("toiler", "grow", "[10]");
      }
      long longest = 0;
      for (long end = spent(chain) + COMPUTRONS; spent(chain) < end; ) {
        assertThat(chain.callRoot("toiler", work, "[]")).doesNotContain("rejected");
        Stopwatch stopwatch = Stopwatch.createStarted();
        chain.restart();
        assertThat(chain.callRoot("toiler", "ping", "[]")).isEqualTo("\"here\"");
        longest = Math.max(longest, stopwatch.elapsed().toMillis());
      }
      System.out.printf("%s, with %s MB more heap: at most %s ms%n", work, heapMegabytes, longest);
    }
  }

  private static long spent(TestChain chain) {
    return chain.vats.values().stream().mapToLong(Report.VatChanged::computrons).sum();
  }
}
