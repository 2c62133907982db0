package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Transport;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseInitChain;

/**
 * Whatever stops a node, and whenever, it comes back with the results of one that never stopped.
 */
@Timeout(300)
class RecoveryTest {
  private static final int BLOCKS = 14;
  private static final RequestInitChain GENESIS = TestChain.initChain(TestChain.GENESIS).build();
  private static final AppConfig GRPC = CONFIG.with(AppConfig.ABCI_TRANSPORT, Transport.GRPC);

  /** What a serial node that never stopped answered, by height from 1. */
  private static List<ResponseFinalizeBlock> expected;

  @TempDir Path directory;

  @BeforeAll
  static void runUndisturbed(@TempDir Path home) {
    try (TestChain chain = new TestChain(home, CONFIG.with(AppConfig.SERIAL, true), Disk.DURABLE)) {
      chain.abci().initChain(GENESIS);
      expected =
          IntStream.rangeClosed(1, BLOCKS)
              .mapToObj(height -> chain.abci().block(txs(height)))
              .toList();
    }
    assertThat(expected.get(2).getTxResultsList())
        .extracting(ExecTxResult::getCode)
        .containsExactly(0, 5, 32, 2);
  }

  /** Known failure: a crash loop after the genesis had been saved. */
  @Test
  void repeatsInitChainUntilTheFirstCommit() {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE)) {
      ResponseInitChain first = chain.abci().initChain(GENESIS);
      assertThat(first.getConsensusParams().getVersion().getApp())
          .isEqualTo(chain.abci().info().getAppVersion())
          .isPositive();
      assertThat(chain.abci().initChain(GENESIS)).isEqualTo(first);
      chain.abci().finalizeBlock(1, txs(1));
      assertThat(chain.abci().initChain(GENESIS)).isEqualTo(first);
      chain.abci().finalizeBlock(1, txs(1));
      chain.restart(CONFIG, Disk.DURABLE);
      assertThat(chain.height()).isZero();
      assertThat(chain.abci().initChain(GENESIS)).isEqualTo(first);
      catchUp(chain, 3);
    }
  }

  /**
   * Known failure: stores out of step. Each commit of each store in turn is lost, or is the last.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recoversFromACrashAtEveryCommit(boolean reachesTheDisk) {
    Set<Path> crashedIn = new HashSet<>();
    // The first blocks commit the genesis, and the last ones retire and prune.
    for (int height : new int[] {1, 2, BLOCKS - 1}) {
      for (int survivors = 0; ; survivors++) {
        Path home = directory.resolve(height + "-" + survivors);
        CrashingDisk disk = new CrashingDisk(reachesTheDisk);
        try (TestChain chain = new TestChain(home, CONFIG.with(AppConfig.KEEP_HEIGHTS, 1L), disk)) {
          catchUp(chain, height - 1);
          chain.abci().finalizeBlock(height, txs(height));
          disk.commitsLeft.set(survivors);
          try {
            chain.abci().commit();
            break;
          } catch (IllegalStateException crash) {
            assertThatThrownBy(chain.node()::await)
                .isInstanceOf(LocalFault.class)
                .hasMessageContaining("the power failed");
          }
          crashedIn.add(home.relativize(disk.crashedIn));
          chain.restart(CONFIG, Disk.DURABLE);
          catchUp(chain, height + 1);
        }
      }
    }
    assertThat(crashedIn)
        .as("the vat's, the kernel's and the host's")
        .hasSizeGreaterThanOrEqualTo(3);
  }

  /** Known failure: a commit in the middle of a block. */
  @Test
  void writesNothingBeforeCommit() {
    CrashingDisk disk = new CrashingDisk(true);
    try (TestChain chain = new TestChain(directory, CONFIG, disk)) {
      catchUp(chain, 2);
      int commitsLeft = disk.commitsLeft.get();
      for (int run = 0; run < 3; run++) {
        assertThat(chain.abci().finalizeBlock(3, txs(3))).isEqualTo(expected.get(2));
        assertThat(chain.abci().account(ALICE.address()).orElseThrow().getSequence()).isEqualTo(2);
        chain.restart(CONFIG, disk);
      }
      assertThat(disk.commitsLeft).hasValue(commitsLeft);
      catchUp(chain, 4);
    }
  }

  /** Known failure: output that was given twice after two crashes. */
  @Test
  void givesEachOutputOnceAfterCrashesInARow() {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE)) {
      catchUp(chain, 2);
      for (int height : new int[] {3, 4, 4}) {
        chain.restart(
            CONFIG,
            new Disk() {
              @Override
              public void commit(Path file, Connection connection) throws SQLException {
                if (file.startsWith(chain.home().host())) {
                  throw new SQLException("the power failed");
                }
                Disk.super.commit(file, connection);
              }
            });
        assertThatThrownBy(() -> catchUp(chain, height)).hasMessageContaining("cannot commit");
        chain.restart(CONFIG, Disk.DURABLE);
        catchUp(chain, 3);
      }
      catchUp(chain, 6);
    }
  }

  /** Known failure: one store that is several blocks behind the others after a reboot. */
  @ParameterizedTest
  @CsvSource({
    "host,",
    "kernel/kernel, kernel has lost its last 3 blocks",
    "kernel/vats/v2, v2 has lost step"
  })
  void recoversOrNamesAStoreThatHasFallenBehind(String store, @Nullable String complaint)
      throws IOException {
    Path old = directory.resolve("old");
    try (TestChain chain = new TestChain(old, CONFIG, Disk.DURABLE)) {
      catchUp(chain, 2);
    }
    try (TestChain chain = new TestChain(directory.resolve("new"), CONFIG, Disk.DURABLE)) {
      catchUp(chain, 5);
      chain.close();
      Directories.delete(chain.home().data().resolve(store));
      Files.move(old.resolve("data").resolve(store), chain.home().data().resolve(store));
      if (complaint != null) {
        assertThatThrownBy(
                () -> {
                  chain.restart(CONFIG, Disk.DURABLE);
                  catchUp(chain, 6);
                })
            .hasMessageContaining(complaint);
        chain.close();
        AppServer.rollBack(chain.home(), CONFIG, 2);
      }
      chain.restart(CONFIG, Disk.DURABLE);
      catchUp(chain, 6);
    }
  }

  @Test
  void keepsItsVatsWhenTheKernelIsLost() {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE)) {
      catchUp(chain, 2);
      chain.close();
      KernelFiles files = new KernelFiles(chain.home().kernel());
      Directories.delete(files.kernel());

      assertThatThrownBy(() -> chain.restart(CONFIG, Disk.DURABLE))
          .hasMessageContaining("has lost");
      assertThat(Directories.list(files.vats())).hasSize(2);
    }
  }

  /** Known failure: gas that depended on how long a node had been up. */
  @Test
  void givesTheSameResultsWhenRestartedBeforeEveryBlock() {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE)) {
      for (int height = 1; height <= BLOCKS; height++) {
        catchUp(chain, height);
        chain.restart(CONFIG, Disk.DURABLE);
      }
    }
  }

  /** Known failure: state that a proposal left behind. */
  @Test
  void isUnmovedByProposalsChecksAndAbandonedBlocks() {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE)) {
      chain.abci().initChain(GENESIS);
      for (int height = 1; height <= 4; height++) {
        List<ByteString> other =
            List.of(TestChain.sign(ALICE, height - 1L, TestChain.call(ALICE, "count", "").build()));
        assertThat(chain.abci().check(other.get(0)).getCode()).isZero();
        assertThat(chain.abci().prepare(other, 1 << 20)).isEqualTo(other);
        assertThat(chain.abci().accepts(other)).isTrue();
        assertThat(chain.abci().accepts(txs(height + 1))).isTrue();
        chain.abci().finalizeBlock(height, other);
        for (int repeat = 0; repeat < 2; repeat++) {
          assertThat(chain.abci().finalizeBlock(height, txs(height)))
              .isEqualTo(expected.get(height - 1));
        }
        chain.abci().commit();
        // A CometBFT that restarted during the commit sends both again.
        assertThat(chain.abci().finalizeBlock(height, txs(height)))
            .isEqualTo(expected.get(height - 1));
        chain.abci().commit();
        assertThat(chain.height()).isEqualTo(height);
      }
    }
  }

  @Test
  void overGrpcCarriesOnWithNoHandshake() {
    try (TestChain chain = new TestChain(directory, GRPC, Disk.DURABLE)) {
      chain.abci().initChain(GENESIS);
      for (int height = 1; height <= 3; height++) {
        chain.restart(GRPC, Disk.DURABLE);
        assertThat(chain.abci().finalizeBlock(height, txs(height)))
            .isEqualTo(expected.get(height - 1));
        chain.restart(GRPC, Disk.DURABLE);
        assertThat(chain.height()).isEqualTo(height - 1);
        chain.abci().commit();
        assertThat(chain.abci().info().getLastBlockAppHash())
            .isEqualTo(expected.get(height - 1).getAppHash());
      }
    }
  }

  @Test
  void startsAtTheInitialHeight() {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE)) {
      chain.abci().initChain(GENESIS.toBuilder().setInitialHeight(500).build());
      assertThat(chain.abci().finalizeBlock(500, txs(1)).getTxResults(0).getCode()).isZero();
      assertThat(chain.height()).isZero();
      chain.abci().commit();
      assertThat(chain.height()).isEqualTo(500);
      assertThatThrownBy(() -> chain.abci().finalizeBlock(502, List.of()))
          .hasMessageContaining("the next here is 501");
    }
  }

  @Test
  void haltsExactlyAndGoesOnOnceTheHeightIsRaised() {
    try (TestChain chain =
        new TestChain(directory, CONFIG.with(AppConfig.HALT_HEIGHT, 2L), Disk.DURABLE)) {
      catchUp(chain, 1);
      assertThat(chain.node().stopped()).isNotDone();
      catchUp(chain, 2);
      chain.node().await();
      assertThatThrownBy(() -> chain.abci().finalizeBlock(3, txs(3)))
          .hasMessageContaining("past halt-height");
      chain.restart(CONFIG, Disk.DURABLE);
      assertThat(chain.height()).isEqualTo(2);
      catchUp(chain, 3);
    }
  }

  @Test
  void rollsBackTheHostTheKernelAndTheVats() {
    try (TestChain chain =
        new TestChain(directory, CONFIG.with(AppConfig.KEEP_HEIGHTS, 1L), Disk.DURABLE)) {
      catchUp(chain, BLOCKS - 1);
      chain.run(ALICE, TestChain.call(ALICE, "count", "").build());
      chain.close();
      int lowest = BLOCKS - Retention.ROLLBACK_BLOCKS_MAX;
      AppServer.rollBack(chain.home(), CONFIG, BLOCKS - 1);
      assertThatThrownBy(() -> AppServer.rollBack(chain.home(), CONFIG, lowest - 1))
          .hasMessageContaining("heights 4 to 13, not 3");
      AppServer.rollBack(chain.home(), CONFIG, lowest);
      chain.restart(CONFIG, Disk.DURABLE);
      assertThat(chain.height()).isEqualTo(lowest);
      catchUp(chain, BLOCKS);
    }
  }

  /** Does what CometBFT's handshake does, and then makes blocks. */
  private static void catchUp(TestChain chain, int toHeight) {
    int from = Math.toIntExact(chain.height());
    if (from == 0) {
      chain.abci().initChain(GENESIS);
    } else {
      assertThat(chain.abci().info().getLastBlockAppHash())
          .isEqualTo(expected.get(from - 1).getAppHash());
    }
    for (int height = from + 1; height <= toHeight; height++) {
      assertThat(chain.abci().block(txs(height))).isEqualTo(expected.get(height - 1));
    }
  }

  /** Calls that cross blocks and move coins, and three ways to fail. */
  private static List<ByteString> txs(int height) {
    return List.of(
        TestChain.sign(
            ALICE,
            height - 1L,
            TestChain.call(ALICE, "count", "").addAllFunds(Coins.parse("5uist").toProto()).build(),
            TestChain.call(ALICE, "ask", "[\"setValue\", [\"height\", \"" + height + "\"]]")
                .build()),
        TestChain.sign(BOB, height - 1L, TestChain.send(BOB, ALICE.address(), "1001uist")),
        TestChain.sign(BOB, 1000, TestChain.send(BOB, ALICE.address(), "1uist")),
        ByteString.copyFromUtf8("garbage"));
  }

  /** Lets some commits through, fails in the next, and takes none after it. */
  private static final class CrashingDisk implements Disk {
    final AtomicInteger commitsLeft = new AtomicInteger(Integer.MAX_VALUE);
    final boolean lastReachesTheDisk;
    volatile Path crashedIn;

    CrashingDisk(boolean lastReachesTheDisk) {
      this.lastReachesTheDisk = lastReachesTheDisk;
    }

    @Override
    public void commit(Path file, Connection connection) throws SQLException {
      int left = commitsLeft.getAndDecrement();
      if (left > 0 || (left == 0 && lastReachesTheDisk)) {
        Disk.super.commit(file, connection);
      }
      if (left == 0) {
        crashedIn = file;
      }
      if (left <= 0) {
        throw new SQLException("the power failed");
      }
    }
  }
}
