package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.KernelParams;

/** Generated programs, against what Agoric's kernel gave for the same seeds. */
class ProgramsTest {
  private static final int SEEDS = 4;

  /** Blocks are short, and vats reap in many of them, so that garbage crosses everything else. */
  @Test
  void programsGiveTheRecordedTraces(@TempDir Path home) throws IOException {
    Scenario scenario = Scenario.load("programs");
    try (TestChain chain = new TestChain(home, KernelOptions.parallel(), scenario.genesis())) {
      Audit before = chain.settle();
      chain.block(
          new Action.SetParams(new KernelParams(4_000_000, 1, 4, 8, 100_000_000, 5000, 1000)));
      chain.block(new Action.CallRoot("run", "driver", "run", "[{\"seeds\":" + SEEDS + "}]"));
      while (!chain.output.idle()) {
        chain.finalizeBlock(chain.step % 5 == 0 ? List.of(new Action.CollectGarbage()) : List.of());
        chain.commit();
        chain.audit();
      }

      assertThat(Scenario.JSON.readTree(chain.await("run")))
          .containsExactlyElementsOf(Iterables.limit(scenario.result(), SEEDS));
      assertThat(chain.settle()).isEqualTo(before);
    }
  }
}
