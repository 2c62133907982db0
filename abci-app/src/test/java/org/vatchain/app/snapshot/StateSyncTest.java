package org.vatchain.app.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.snapshot.BusyChain.CONFIG;
import static org.vatchain.app.snapshot.BusyChain.INTERVAL;
import static org.vatchain.app.snapshot.BusyChain.call;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.Transport;
import org.vatchain.app.release.Version;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.staking.Staker;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.Snapshot;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryOutcomeResponse.State;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.sync.SnapshotStore;

/** Honest nodes, with the test in CometBFT's place. */
class StateSyncTest {
  private static final AppConfig SERIAL_OVER_GRPC =
      CONFIG.with(AppConfig.SERIAL, true).with(AppConfig.ABCI_TRANSPORT, Transport.GRPC);

  @TempDir Path directory;

  @Test
  void aJoinerCarriesOnWhereEveryVatWasAndPassesTheStateOn() {
    try (BusyChain busy = BusyChain.start(directory.resolve("a"), CONFIG);
        TestChain b = new TestChain(directory.resolve("b"), SERIAL_OVER_GRPC, Disk.DURABLE);
        TestChain c = new TestChain(directory.resolve("c"), CONFIG, Disk.DURABLE)) {
      TestChain a = busy.chain();
      Offer first = Offer.fetch(a, INTERVAL);
      first.restoreOn(b);
      b.restart(SERIAL_OVER_GRPC, Disk.DURABLE);
      assertThat(b.abci().info()).isEqualTo(a.abci().info());
      assertThat(b.abci().info().getAppVersion()).isEqualTo(Version.APP).isPositive();

      advanceTo(2 * INTERVAL, a, b);
      Offer second = Offer.fetch(b, 2 * INTERVAL);
      assertThat(second).isEqualTo(Offer.fetch(a, 2 * INTERVAL));
      second.restoreOn(c);
      assertThat(c.outcome(busy.unanswered(), 0).getState()).isEqualTo(State.PENDING);

      for (MsgCall call :
          List.of(
              call("relay", "stop", "[]"),
              call("hoarder", "first", "[0]"),
              call("hoarder", "first", "[3]"),
              call("teller", "count", "[]"),
              call("sleeper", "run", "[]"))) {
        ByteString tx = a.sign(BOB, call);
        agree(List.of(tx), a, b, c);
        advanceTo(a.height() + 1, a, b, c);
        assertThat(c.outcome(tx, 0).getState())
            .isEqualTo(call.getMethod().equals("run") ? State.PENDING : State.FULFILLED);
      }
      assertThat(Long.parseLong(c.outcome(busy.unanswered(), 0).getResult())).isGreaterThan(10);

      advanceTo(3 * INTERVAL, a, b, c);
      assertThat(Offer.fetch(c, 3 * INTERVAL))
          .isEqualTo(Offer.fetch(b, 3 * INTERVAL))
          .isEqualTo(Offer.fetch(a, 3 * INTERVAL));
    }
  }

  @Test
  void noSnapshotIsOfferedThatLiesBetweenAFaultAndItsEvidence() {
    AppConfig config =
        TestChain.CONFIG
            .with(AppConfig.SNAPSHOT_INTERVAL, 3L)
            .with(AppConfig.SNAPSHOT_KEEP_RECENT, 3L);
    try (TestChain chain = TestChain.start(directory, config, TestChain.GENESIS)) {
      for (long height : List.of(3L, 6L)) {
        advanceTo(height, chain);
        Offer.await(chain, height);
      }
      RequestFinalizeBlock.Builder block = TestChain.blockAt(7, List.of()).toBuilder();
      block.addMisbehavior(Staker.doubleSign(Staker.consensusKey(0), 1, 6, block.getTime()));
      chain.abci().call(block.build());
      chain.abci().commit();
      chain.restart(config, Disk.SCRATCH);
      advanceTo(9, chain);
      Offer.await(chain, 9);

      assertThat(Offer.list(chain)).extracting(Snapshot::getHeight).containsExactly(9L, 3L);
      assertThat(new Snapshots(chain.home()).store().heights()).contains(6L);
    }
  }

  @Test
  void exportImportExportGivesTheSameBytes() {
    Home source = new Home(directory.resolve("a"));
    Home copy = new Home(directory.resolve("b"));
    try (BusyChain busy = BusyChain.start(source.root(), CONFIG)) {
      Offer.await(busy.chain(), INTERVAL);
    }
    SnapshotFile snapshot = new Snapshots(source).store().get(INTERVAL);

    assertThatThrownBy(() -> new Snapshots(copy).restore(snapshot, null))
        .hasMessageContaining("cannot vouch for height");
    assertThatThrownBy(() -> new Snapshots(copy).restore(snapshot, Hash.ZERO))
        .hasMessageStartingWith("the snapshot has the app hash");
    new Snapshots(copy).restore(snapshot, snapshot.manifest().appHash());

    assertThat(new Snapshots(copy).export(CONFIG, 0).manifest()).isEqualTo(snapshot.manifest());
    assertThatThrownBy(() -> AppServer.rollBack(copy, CONFIG, INTERVAL - 1))
        .hasMessageContaining("can roll back to heights 15 to 15");
  }

  @Test
  void anExportIsUnmovedByLaterBlocksAndTheirPruning() {
    AppConfig forgetful = CONFIG.with(AppConfig.KEEP_HEIGHTS, 1L);
    Home home = new Home(directory.resolve("a"));
    Offer inTime;
    try (BusyChain busy = BusyChain.start(home.root(), forgetful)) {
      inTime = Offer.fetch(busy.chain(), INTERVAL);
    }

    try (Chain chain = TestChain.open(home, forgetful);
        Export late = Export.beside(home, chain, INTERVAL)) {
      for (long height = INTERVAL + 1; height < INTERVAL + 25; height++) {
        var block = RequestFinalizeBlock.newBuilder().setHeight(height);
        block.getTimeBuilder().setSeconds(TestChain.GENESIS_SECONDS + height);
        chain.finalizeBlock(block.build());
        chain.commit();
      }
      SnapshotStore other = new SnapshotStore(directory.resolve("other"), TestChain.FORMAT);

      assertThat(late.writeTo(other).manifest()).isEqualTo(inTime.manifest());
    }
  }

  @Test
  void pruningSparesWhatIsListedOrBeingFetched() {
    AppConfig config =
        CONFIG.with(AppConfig.SNAPSHOT_INTERVAL, 10L).with(AppConfig.MIN_RETAIN_BLOCKS, 1L);
    Snapshots snapshots = new Snapshots(new Home(directory));
    try (TestChain chain = TestChain.start(directory, config, TestChain.GENESIS)) {
      for (long height = 10; height <= 50; height += 10) {
        advanceTo(height, chain);
        Offer.await(chain, height);
        if (height == 20) {
          assertThat(Offer.load(chain, 20, 0)).isNotEmpty();
        }
      }
      assertThat(Offer.list(chain)).map(Snapshot::getHeight).containsExactly(50L, 40L, 20L);
      chain.abci().finalizeBlock(51, List.of());
      assertThat(chain.abci().commit().getRetainHeight()).isEqualTo(20);
    }

    AppServer.rollBack(snapshots.home(), config, 45);
    assertThat(snapshots.store().heights()).containsExactly(20L, 40L);
    assertThatThrownBy(() -> snapshots.export(config, 40)).hasMessageContaining("41 to 45");
    assertThat(snapshots.export(config, 41).manifest().height()).isEqualTo(41);
  }

  @Test
  void aDamagedOrMissingChunkIsNotServed() throws IOException {
    try (TestChain chain = TestChain.start(directory, CONFIG, TestChain.GENESIS)) {
      advanceTo(INTERVAL, chain);
      Offer.await(chain, INTERVAL);
      assertThat(Offer.load(chain, INTERVAL, 0)).isNotEmpty();
      assertThat(Offer.load(chain, INTERVAL, 1)).isEmpty();
      assertThat(Offer.load(chain, INTERVAL, -1)).isEmpty();
      assertThat(Offer.load(chain, -1, 0)).isEmpty();

      Path file = Directories.list(chain.home().snapshots()).get(0);
      byte[] bytes = Files.readAllBytes(file);
      bytes[100] ^= 1;
      Files.write(file, bytes);
      assertThat(Offer.load(chain, INTERVAL, 0)).isEmpty();
      Files.write(file, new byte[0]);
      assertThat(Offer.list(chain)).isEmpty();
    }
  }

  @Test
  void aNodeWithBlocksOfItsOwnKeepsThem() {
    try (TestChain source = TestChain.start(directory.resolve("a"), CONFIG, TestChain.GENESIS);
        TestChain joiner = new TestChain(directory.resolve("b"), CONFIG, Disk.DURABLE)) {
      advanceTo(INTERVAL, source);
      Offer offer = Offer.fetch(source, INTERVAL);
      offer.restoreOn(joiner);
      joiner.block();

      assertThatThrownBy(() -> offer.offerTo(joiner)).hasMessageContaining("holds height 16");
      joiner.restart(CONFIG, Disk.DURABLE);
      assertThat(joiner.height()).isEqualTo(INTERVAL + 1);
    }
  }

  private static void advanceTo(long height, TestChain... nodes) {
    while (nodes[0].height() < height) {
      agree(List.of(), nodes);
    }
  }

  private static void agree(List<ByteString> txs, TestChain... nodes) {
    ResponseFinalizeBlock expected = nodes[0].abci().block(txs);
    for (int i = 1; i < nodes.length; i++) {
      assertThat(nodes[i].abci().block(txs)).isEqualTo(expected);
    }
  }
}
