package org.vatchain.app.golden;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;

/** The golden chain's blocks, run from its genesis. */
class GoldenReplayTest {
  @TempDir Path directory;

  @Test
  void everyResponseIsTheRecordedOne() throws IOException {
    GoldenChain golden = GoldenChain.unpack("0.1.0", directory);
    try (TestChain chain =
        new TestChain(directory.resolve("new"), TestChain.CONFIG, Disk.DURABLE)) {
      assertThat(chain.abci().initChain(golden.genesis())).isEqualTo(golden.started());
      for (int i = 0; i < golden.height(); i++) {
        assertThat(chain.abci().call(golden.blocks().get(i)).equals(golden.results().get(i)))
            .as("block %s", i + 1)
            .isTrue();
        chain.abci().commit();
      }
    }
  }
}
