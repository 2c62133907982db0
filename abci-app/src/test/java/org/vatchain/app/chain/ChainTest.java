package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.Home;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.kernel.Kernel;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.ResponseFinalizeBlock;

/** What only shows from inside: pins, replaced state, and the work that signatures cost. */
class ChainTest {
  @TempDir Path directory;

  @Test
  void aBlockChecksNoSignatureThatTheMempoolDid() {
    try (Chain chain = start(new Home(directory))) {
      List<ByteString> txs =
          IntStream.range(0, 10)
              .mapToObj(
                  i -> TestChain.sign(ALICE, i, TestChain.send(ALICE, BOB.address(), "1uist")))
              .toList();
      assertThat(txs.subList(0, 6)).allMatch(tx -> chain.mempool().check(tx, false).getCode() == 0);
      assertThat(chain.keepers().signatures().checkedCount()).isEqualTo(6);
      assertThat(block(chain, txs).getTxResultsList()).allMatch(result -> result.getCode() == 0);
      assertThat(chain.keepers().signatures().checkedCount()).isEqualTo(10);
    }
  }

  @Test
  void aPinKeepsTheKernelFromRetiringAStep() {
    Home home = new Home(directory);
    Mirror.KernelState pinned;
    try (Chain chain = start(home);
        StoreView frozen = chain.view(0)) {
      pinned = Mirror.KERNEL.get(frozen);
      Runnable unpin = chain.pin(pinned.step());
      for (int i = 0; i < 2 * Retention.ROLLBACK_BLOCKS_MAX; i++) {
        block(chain, List.of());
      }
      unpin.run();
    }
    try (Kernel kernel = Kernel.open(home.kernel(), KernelOptions.serial())) {
      kernel.revert(pinned.step());
      assertThat(kernel.committedHead().hash()).isEqualTo(pinned.hash());
    }
  }

  @Test
  void carriesOnFromStateThatWasMovedIntoItsHome() {
    Home source = new Home(directory.resolve("source"));
    Home target = new Home(directory.resolve("target"));
    Chain.Tip tip;
    try (Chain chain = start(source)) {
      tip = chain.tip();
    }
    try (Chain chain = TestChain.open(target, CONFIG)) {
      chain.replaceState(
          () -> {
            move(source.host(), target.host());
            move(source.kernel(), target.kernel());
          });
      assertThat(chain.tip()).isEqualTo(tip);
      ByteString call = TestChain.sign(ALICE, 0, TestChain.call(ALICE, "count", "").build());
      assertThat(chain.mempool().check(call, false).getCode()).isZero();
      assertThat(block(chain, List.of(call)).getTxResults(0).getCode()).isZero();
    }
  }

  private static void move(Path from, Path to) {
    Directories.delete(to);
    assertThat(from.toFile().renameTo(to.toFile())).isTrue();
  }

  private static Chain start(Home home) {
    Chain chain = TestChain.open(home, CONFIG);
    chain.initChain(TestChain.initChain(TestChain.GENESIS).build());
    block(chain, List.of());
    return chain;
  }

  @CanIgnoreReturnValue
  private static ResponseFinalizeBlock block(Chain chain, List<ByteString> txs) {
    long height = chain.tip().height() + 1;
    Timestamp time = Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + height);
    ResponseFinalizeBlock response =
        chain.finalizeBlock(
            RequestFinalizeBlock.newBuilder()
                .setHeight(height)
                .setTime(time)
                .addAllTxs(txs)
                .build());
    chain.commit();
    return response;
  }
}
