package org.vatchain.app.golden;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.release.Version;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.proto.abci.RequestFinalizeBlock;

/** Pins today's rules: the golden chain's blocks and their sequel, run from its genesis. */
class GoldenReplayTest {
  @TempDir Path directory;

  @Test
  void everyHashIsThePinnedOne() throws IOException {
    GoldenChain golden = GoldenChain.unpack("0.1.0", directory);
    List<String> lines = new ArrayList<>();
    try (TestChain chain =
        new TestChain(directory.resolve("new"), TestChain.CONFIG, Disk.DURABLE)) {
      assertThat(
              chain.abci().initChain(golden.genesis()).getConsensusParams().getVersion().getApp())
          .isEqualTo(Version.APP);
      for (RequestFinalizeBlock block :
          Iterables.concat(golden.blocks(), new Sequel(golden).blocks())) {
        lines.add(Pins.line(block.getHeight(), chain.abci().block(block.getTxsList())));
      }
    }
    Pins.check("from-genesis", lines);
  }
}
