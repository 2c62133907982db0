package org.vatchain.app.golden;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.swingset.Outcomes;
import org.vatchain.app.swingset.VatName;
import org.vatchain.app.testing.TestChain;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.proof.Proofs;
import org.vatchain.cosmos.store.MerkleStore;
import org.vatchain.proto.abci.RequestListSnapshots;
import org.vatchain.proto.abci.RequestOfferSnapshot;
import org.vatchain.proto.abci.ResponseListSnapshots;
import org.vatchain.proto.abci.ResponseOfferSnapshot;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.abci.Snapshot;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryVatsRequest;
import org.vatchain.proto.v1.Vat;
import org.vatchain.sync.SnapshotFile;

/** What release 0.1.0 wrote opens in this one, whole. */
class GoldenUpgradeTest {
  private static final String PINS = "from-0.1.0";

  @TempDir Path directory;
  private GoldenChain golden;
  private AppConfig upgrading;

  @BeforeEach
  void unpack() throws IOException {
    golden = GoldenChain.unpack("0.1.0", directory);
    upgrading = TestChain.CONFIG.with(AppConfig.UPGRADE_HEIGHT, golden.height() + 1);
  }

  @Test
  void allThatWasUnfinishedCarriesOn() throws IOException {
    Sequel sequel = new Sequel(golden);
    try (TestChain chain = open(golden.home(), upgrading)) {
      assertThat(chain.abci().balances(Outcomes.ESCROW).toString()).isEqualTo("41uist");
      List<String> lines = runSequel(chain);

      assertThat(result(chain, sequel.recallKeeper))
          .isEqualTo(
              "{\"notes\":[\"before the heap snapshot\",\"in the transcript\"],\"starts\":1}");
      assertThat(result(chain, sequel.recallSecond))
          .isEqualTo("{\"notes\":[\"in the window\"],\"starts\":2}");
      assertThat(result(chain, sequel.askChild)).isEqualTo("2");
      assertThat(result(chain, sequel.increment)).isEqualTo("6");
      assertThat(result(chain, sequel.lastChunk)).startsWith("\"b1-");
      assertThat(result(chain, golden.callOf(BOB, "keeper", "sleep"))).isEqualTo("\"awake\"");
      assertThat(result(chain, golden.callOf(ALICE, "keeper", "store"))).isEqualTo("null");
      assertThat(result(chain, golden.callOf(ALICE, "keeper", "hold"))).isEqualTo("\"released\"");
      assertThat(result(chain, golden.callOf(BOB, "keeper", "hold"))).isEqualTo("turned down");

      assertThat(chain.abci().balances(Outcomes.ESCROW)).isEqualTo(Coins.NONE);
      assertThat(chain.abci().balances(VatName.addressOf("keeper")).toString()).isEqualTo("37uist");
      // The vat had taken both calls that it held, but not yet the one that was in its queue.
      assertThat(chain.abci().balances(VatName.addressOf("second"))).isEqualTo(Coins.NONE);
      assertThat(workerVersions(chain, golden.height())).containsOnly("java-1", "xsnap-1");
      assertThat(workerVersions(chain, 0)).containsOnly("java-1", "xsnap-2");
      assertThat(vats(chain, 0)).noneMatch(vat -> (vat.getBundleId() + vat.getJava()).isEmpty());
      Pins.check(PINS, lines);
    }
  }

  @Test
  void earlierHeightsKeepTheirValuesAndProofs() {
    try (TestChain chain = open(golden.home(), upgrading)) {
      chain.block();
      Bytes path = StoragePath.parse("published.keeper").key();
      for (long height = 1; height <= golden.height(); height++) {
        Optional<String> cell = proved(chain, height, "vstorage", path).map(Bytes::text);
        assertThat(cell.isPresent()).isEqualTo(height >= 12);
        if (cell.isPresent()) {
          assertThat(cell.get()).contains(height < golden.height() ? "first" : "second");
        }
        assertThat(proved(chain, height, "swingset", Bytes.of("kernel"))).isPresent();
        assertThat(proved(chain, height, "bank", Bytes.of("\0uist")).map(Bytes::text))
            .contains("3000");
      }
      assertThat(
              chain
                  .abci()
                  .query(
                      "/store/upgrade/key", ByteString.copyFromUtf8("plan"), golden.height(), true)
                  .getLog())
          .contains("no such store");
    }
  }

  @Test
  void itsSnapshotRestoresAndGivesTheSameHashes() throws IOException {
    Home joiner = new Home(directory.resolve("joiner"));
    SnapshotFile snapshot = new Snapshots(golden.home()).store().get(golden.height());
    new Snapshots(joiner).restore(snapshot, golden.appHash(golden.height()));
    assertThat(new Snapshots(joiner).export(TestChain.CONFIG, 0).manifest())
        .isEqualTo(snapshot.manifest());
    try (TestChain chain = open(joiner, upgrading.with(AppConfig.SERIAL, true))) {
      assertThat(runSequel(chain)).isEqualTo(Pins.read(PINS));
    }
  }

  @Test
  void joinersAreOfferedASnapshotOfTheUpgradeAndRefuseAnEarlierOne() {
    try (TestChain chain = open(golden.home(), upgrading);
        TestChain joiner = open(new Home(directory.resolve("joiner")), TestChain.CONFIG)) {
      RequestOfferSnapshot.Builder offer =
          RequestOfferSnapshot.newBuilder()
              .setSnapshot(offered(chain).get(0))
              .setAppHash(chain.abci().info().getLastBlockAppHash());
      assertThat(((ResponseOfferSnapshot) joiner.abci().call(offer.build())).getResult())
          .isEqualTo(ResponseOfferSnapshot.Result.REJECT_FORMAT);
      joiner.restart(upgrading, Disk.DURABLE);
      assertThat(((ResponseOfferSnapshot) joiner.abci().call(offer.build())).getResult())
          .isEqualTo(ResponseOfferSnapshot.Result.ACCEPT);

      chain.block();
      Stopwatch waited = Stopwatch.createStarted();
      while (offered(chain).isEmpty() && waited.elapsed().toSeconds() < 60) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
      }
      assertThat(offered(chain))
          .singleElement()
          .matches(
              one -> one.getHeight() == golden.height() + 1 && one.getFormat() == TestChain.FORMAT);
    }
  }

  /** As when the earlier release is killed between its kernel's commit and its host's. */
  @Test
  void aStepThatTheEarlierReleaseLeftAheadIsRunAgain() throws IOException {
    long height = golden.height();
    Home whole = GoldenChain.unpack("0.1.0", directory.resolve("whole")).home();
    AppServer.rollBack(whole, TestChain.CONFIG, height - 1);
    try (MerkleStore host =
        MerkleStore.open(Disk.DURABLE, golden.home().host(), Release.CURRENT.stores())) {
      host.rollBack(height - 1);
    }
    AppConfig config = TestChain.CONFIG.with(AppConfig.UPGRADE_HEIGHT, height);
    List<ByteString> txs = Iterables.getLast(golden.blocks()).getTxsList();
    try (TestChain ahead = open(golden.home(), config);
        TestChain level = open(whole, config)) {
      assertThat(ahead.abci().block(txs).getAppHash())
          .isEqualTo(level.abci().block(txs).getAppHash());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, 'If the chain stopped here, that is --upgrade-height 29'",
    "28, 'vatd rollback --height 27'",
    "31, 'run the earlier release with --halt-height 30'"
  })
  void anyOtherHeightIsRefusedAndChangesNoFile(long height, String remedy) throws IOException {
    Map<Path, Hash> before = files();
    assertThatThrownBy(
            () -> open(golden.home(), TestChain.CONFIG.with(AppConfig.UPGRADE_HEIGHT, height)))
        .isInstanceOf(BadInput.class)
        .hasMessageEndingWith(remedy);
    assertThat(files()).isEqualTo(before);
  }

  private Map<Path, Hash> files() throws IOException {
    Map<Path, Hash> hashes = new TreeMap<>();
    for (Path file : MoreFiles.fileTraverser().breadthFirst(golden.home().root())) {
      hashes.put(file, Files.isRegularFile(file) ? Hash.of(Files.readAllBytes(file)) : Hash.ZERO);
    }
    return hashes;
  }

  private List<String> runSequel(TestChain chain) {
    return new Sequel(golden)
        .blocks().stream()
            .map(block -> Pins.line(block.getHeight(), chain.abci().block(block.getTxsList())))
            .toList();
  }

  private Optional<Bytes> proved(TestChain chain, long height, String store, Bytes key) {
    ResponseQuery answer =
        chain
            .abci()
            .query("/store/" + store + "/key", ByteString.copyFrom(key.array()), height, true);
    return Proofs.verify(golden.appHash(height), store, key, answer.getProofOps());
  }

  private static TestChain open(Home home, AppConfig config) {
    return new TestChain(home.root(), config, Disk.DURABLE);
  }

  private static List<Snapshot> offered(TestChain chain) {
    return ((ResponseListSnapshots) chain.abci().call(RequestListSnapshots.getDefaultInstance()))
        .getSnapshotsList();
  }

  private static String result(TestChain chain, ByteString tx) {
    return chain.outcome(tx, 0).getResult();
  }

  private static List<String> workerVersions(TestChain chain, long height) {
    return Lists.transform(vats(chain, height), Vat::getWorkerVersion);
  }

  private static List<Vat> vats(TestChain chain, long height) {
    return chain
        .abci()
        .query(QueryGrpc.getVatsMethod(), QueryVatsRequest.getDefaultInstance(), height)
        .getVatsList();
  }
}
