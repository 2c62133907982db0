package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.remote.link.WorkerServer;
import org.vatchain.remote.placement.Placement;
import org.vatchain.remote.placement.RemoteOptions;
import org.vatchain.remote.placement.VatArchives;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.protocol.VatId;

/** A kernel whose vats are on real workers, beside a serial one that must always agree with it. */
@Timeout(value = 4, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PlacementTest {
  private static final int VATS = 5;
  private static final KernelParams PARAMS =
      new KernelParams(50_000, 10_000, 2, 4, 10_000_000, 50, 100);
  private static final KernelOptions LOCAL =
      TestChain.withJavaVats(KernelOptions.parallel(2).withVatsOnlineMax(2));

  @TempDir Path home;
  private final WorkerServer[] workers = new WorkerServer[2];
  private final HostAndPort[] addresses = new HostAndPort[2];
  private TestChain reference;
  private TestChain node;

  @BeforeEach
  void start() {
    for (int worker = 0; worker < workers.length; worker++) {
      startWorker(worker, HostAndPort.fromParts("127.0.0.1", 0));
    }
    Action.Genesis genesis = Wanderer.genesis(VATS, PARAMS);
    reference =
        new TestChain(
            home.resolve("reference"), TestChain.withJavaVats(KernelOptions.serial()), genesis);
    node = new TestChain(home.resolve("node"), LOCAL, genesis);
    agreeFor(3);
  }

  @AfterEach
  void stop() {
    node.close();
    reference.close();
    Stream.of(workers).forEach(WorkerServer::close);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void noRestartMoveOrRollbackChangesAHash(int seed) {
    Random random = new Random(seed);
    restartNode(on(0, 1));
    for (int block = 0; block < 40; block++) {
      List<Action> actions = ReplicaTest.traffic(random, block);
      reference.block(actions.toArray(Action[]::new));
      switch (random.nextInt(8)) {
        case 0 -> restartNode(LOCAL);
        case 1 -> restartWorker(random.nextInt(workers.length));
        case 2, 3 -> requestAnyMove(random);
        case 4 -> {
          // The vat moves as a wrong block commits, and is rolled back at its new place.
          requestAnyMove(random);
          long step = node.step + 1;
          node.kernel.submitInput(
              step, new Block(step, 0, List.of(act(0), new Action.Terminate("", "w1", "mistake"))));
          node.kernel.commit(step, node.kernel.collectOutput(step).hash());
          node.kernel.revert(node.step);
        }
        default -> {}
      }
      node.finalizeBlock(actions);
      if (random.nextInt(10) == 0) {
        restartWorker(random.nextInt(workers.length));
      }
      node.commit();
      assertThat(node.hash).as("block %s", block).isEqualTo(reference.hash);
      assertExportsAgree();
    }
  }

  @Test
  void vatsFollowTheListOfWorkers() {
    assertThat(counts()).containsExactly(6, 0, 0);
    restartNode(on(0));
    assertThat(counts()).containsExactly(0, 6, 0);
    restartNode(on(0, 1));
    assertThat(counts()).containsExactly(0, 3, 3);
    restartNode(TestChain.withJavaVats(KernelOptions.serial()));
    assertThat(counts()).containsExactly(0, 3, 3);
    restartNode(on(1));
    assertThat(counts()).containsExactly(0, 0, 6);
    try (Placement placement = placement()) {
      placement.requestDrain(Iterables.find(placement.workers(), Placement.Worker::listed).id());
    }
    agreeFor(6);
    assertThat(counts()).containsExactly(6, 0, 0);
    Stream.of(workers).forEach(WorkerServer::close);
    restartNode(LOCAL);
  }

  @Test
  void aDrainedWorkerStaysSoThoughItIsStillListed() {
    restartNode(on(0, 1));
    try (Placement placement = placement()) {
      placement.setDrained(addresses[0], true);
    }
    restartNode(on(0, 1));
    assertThat(counts()).containsExactly(0, 0, 6);
    workers[0].close();
    restartNode(on(0, 1));

    startWorker(0, addresses[0]);
    try (Placement placement = placement()) {
      placement.setDrained(addresses[0], false);
    }
    restartNode(on(0, 1));
    assertThat(counts()).containsExactly(0, 3, 3);
  }

  @Test
  void workersAreKnownByTheirDisksAndNotByTheirAddresses() {
    restartNode(on(0, 1));
    node.close();
    Stream.of(workers).forEach(WorkerServer::close);
    HostAndPort first = addresses[0];
    startWorker(0, addresses[1]);
    startWorker(1, first);
    restartNode(LOCAL);
    node.close();
    workers[0].close();
    Directories.delete(workerHome(0));
    startWorker(0, addresses[0]);
    assertThatThrownBy(() -> restartNode(on(0, 1)))
        .isInstanceOf(LocalFault.class)
        .hasMessageContainingAll(addresses[0].toString(), "lost its disk", "snapshots restore");
  }

  @Test
  void aCopyOfTheHomeIsRefusedAndSoIsWhatIsRestoredInIt() throws IOException {
    restartNode(on(0, 1));
    node.close();
    Path copy = copyOfPlacement("copy");
    Path restored = home.resolve("restored");
    Placement.carryOver(copy, Disk.DURABLE, restored);
    for (Path other : List.of(copy, copy, restored)) {
      assertThatThrownBy(() -> Kernel.open(other, LOCAL))
          .hasMessageContainingAll("this home is a copy", "vatd worker claim");
    }
    Files.move(Files.move(node.home, home.resolve("renamed")), node.home);
    restartNode(LOCAL);
    agreeFor(2);
  }

  @Test
  void aCopyThatClaimsTheWorkersHasThemUntilTheOriginalClaimsThemBack() throws IOException {
    restartNode(on(0, 1));
    node.close();
    Path copy = copyOfPlacement("copy");
    Instant now = Instant.now();
    try (Placement placement = Placement.open(Disk.DURABLE, copy)) {
      placement.claim(now);
    }
    Kernel.open(copy, LOCAL).close();
    assertThatThrownBy(() -> Kernel.open(node.home, LOCAL))
        .hasMessageContainingAll("refuses epoch 2", "vatd worker claim");
    try (Placement placement = placement()) {
      placement.claim(now.plusSeconds(1));
    }
    restartNode(LOCAL);
    agreeFor(2);
  }

  @Test
  void aPlacementOfTheFirstFormatIsTakenForTheOriginal() throws SQLException, IOException {
    restartNode(on(0, 1));
    node.close();
    try (Connection file =
            DriverManager.getConnection("jdbc:sqlite:" + node.home.resolve("placement.sqlite"));
        Statement sql = file.createStatement()) {
      sql.execute("ALTER TABLE node DROP COLUMN inode");
      sql.execute("DROP TABLE drained");
      sql.execute("PRAGMA user_version = 1");
    }
    restartNode(LOCAL);
    agreeFor(2);
    node.close();
    Path copy = copyOfPlacement("copy");
    assertThatThrownBy(() -> Kernel.open(copy, LOCAL)).hasMessageContaining("is a copy");
  }

  @Test
  void anOldCopyOfTheHomeDeletesNoVatThatItDoesNotKnow() throws IOException {
    restartNode(on(0, 1));
    node.close();
    Path newer = Directories.create(new KernelFiles(workerHome(0)).vat(new VatId(99)));
    restartNode(LOCAL);
    assertThat(newer).exists();
  }

  @Test
  void copiesThatAnInterruptedMoveLeftAreSweptAway() throws IOException {
    restartNode(on(0, 1));
    node.close();
    VatId vat = LocalWorkers.list(new KernelFiles(workerHome(0)).vats()).get(0);
    for (Path other : List.of(node.home, workerHome(1))) {
      Files.writeString(
          Directories.create(new KernelFiles(other).vat(vat)).resolve("state.sqlite"), "half");
    }
    restartNode(LOCAL);
    assertThat(counts()).containsExactly(0, 3, 3);
  }

  @Test
  void aMoveThatFailsIsCalledOff() throws IOException {
    restartNode(on(0, 1));
    agreeFor(5);
    // Nothing can be written where the archive is to arrive.
    Directories.create(workerHome(1).resolve("incoming.archive"));
    try (Placement placement = placement()) {
      List<VatId> vats = placement.vatsOn(placement.workers().get(0).id());
      placement.requestMoves(List.of(Iterables.getLast(vats)), placement.workers().get(1).id());
      agreeFor(3);
      assertThat(placement.leaving()).isEmpty();
    }
    assertThat(counts()).containsExactly(0, 3, 3);
  }

  @Test
  void aKernelRefusesAWorkersDirectory() {
    assertThatThrownBy(() -> Kernel.open(workerHome(0), LOCAL))
        .hasMessageContaining("is a worker's");
  }

  private void agreeFor(int blocks) {
    for (int block = 0; block < blocks; block++) {
      Action[] actions = IntStream.range(0, VATS).mapToObj(this::act).toArray(Action[]::new);
      assertThat(node.block(actions)).isEqualTo(reference.block(actions));
      assertThat(node.hash).isEqualTo(reference.hash);
    }
  }

  private Action act(int vat) {
    return new Action.CallRoot(
        node.step + "." + vat, "w" + vat, "act", "[" + (node.step * VATS + vat) + ",2]");
  }

  private void assertExportsAgree() {
    if (node.step % 10 == 0) {
      assertThat(exportOf(node)).isEqualTo(exportOf(reference));
    }
  }

  private static byte[] exportOf(TestChain chain) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (VatArchives archives = new VatArchives(chain.home, new KernelFiles(chain.home).vats())) {
      for (Report.VatChanged vat : Iterables.filter(chain.vats.values(), each -> each.step() > 0)) {
        archives.write(vat.id(), vat.step(), vat.hash(), out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  private void requestAnyMove(Random random) {
    try (Placement placement = placement()) {
      int choice = random.nextInt(workers.length + 1);
      String worker =
          choice == workers.length ? Placement.LOCAL : placement.workers().get(choice).id();
      placement.requestMoves(List.of(new VatId(1 + random.nextInt(VATS + 1))), worker);
    }
  }

  /** How many vats have a directory on the node, and on each worker. */
  private List<Integer> counts() {
    return Stream.of(node.home, workerHome(0), workerHome(1))
        .map(directory -> Directories.list(new KernelFiles(directory).vats()).size())
        .toList();
  }

  private KernelOptions on(Integer... chosen) {
    return LOCAL.withRemote(
        new RemoteOptions(
            Stream.of(chosen).map(worker -> addresses[worker]).toList(), null, false));
  }

  private void restartNode(KernelOptions options) {
    node.kernel.close();
    node.kernel = Kernel.open(node.home, options);
    node.kernel.prepareVats();
  }

  private void restartWorker(int worker) {
    workers[worker].close();
    startWorker(worker, addresses[worker]);
  }

  private void startWorker(int worker, HostAndPort address) {
    workers[worker] =
        WorkerServer.start(
            workerHome(worker),
            new WorkerServer.Options(address, null, 2, 2, LOCAL.memory(), LOCAL.versions()));
    addresses[worker] = workers[worker].address();
  }

  private Path copyOfPlacement(String name) throws IOException {
    Path copy = Directories.create(home.resolve(name));
    Files.copy(node.home.resolve("placement.sqlite"), copy.resolve("placement.sqlite"));
    return copy;
  }

  private Placement placement() {
    return Placement.open(Disk.DURABLE, node.home);
  }

  private Path workerHome(int worker) {
    return home.resolve("host" + worker);
  }
}
