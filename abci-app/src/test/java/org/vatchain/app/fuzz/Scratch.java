package org.vatchain.app.fuzz;

import com.google.protobuf.util.Timestamps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.Home;
import org.vatchain.app.testing.TestChain;
import org.vatchain.proto.abci.RequestFinalizeBlock;

/** What targets work on. They also run where JUnit makes no directories. */
final class Scratch {
  private Scratch() {}

  /** A chain with one block. It has no servers, since Netty cannot start under Jazzer. */
  static Chain chainIn(Path directory) {
    Chain chain = TestChain.open(new Home(directory), TestChain.CONFIG);
    chain.initChain(TestChain.initChain(TestChain.GENESIS).build());
    chain.finalizeBlock(
        RequestFinalizeBlock.newBuilder()
            .setHeight(1)
            .setTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + 1))
            .build());
    chain.commit();
    return chain;
  }

  static Path directory() {
    try {
      return Files.createTempDirectory("fuzz-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
