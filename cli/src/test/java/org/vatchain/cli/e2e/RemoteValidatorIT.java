package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.Addresses;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.remote.link.NodeRun;
import org.vatchain.remote.link.WorkerChannel;
import org.vatchain.testnet.Join;
import org.vatchain.testnet.Load;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;
import org.vatchain.testnet.TestnetPlan;

/**
 * Validators on real CometBFT, as one story. The vats of node0 are on two workers, behind mutual
 * TLS. The others are ordinary: one with the power to go on alone, or three at full size.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RemoteValidatorIT {
  private static final long INTERVAL = 10;

  @TempDir static Path directory;
  private static Shell shell;
  private static Testnet testnet;
  private static TestnetNode validator;
  private static final List<WorkerProcess> workers = new ArrayList<>();

  @BeforeAll
  static void start() {
    shell = new Shell(directory);
    int basePort = Shell.freePorts();
    shell.vatd("worker certificates tls").ok();
    for (int i = 0; i < 2; i++) {
      workers.add(
          new WorkerProcess(
              shell, directory.resolve("worker" + i), basePort + 90 + i, "--tls=tls/worker"));
    }
    AppConfig ordinary = AppConfig.DEFAULT.with(AppConfig.SNAPSHOT_INTERVAL, 0L);
    testnet =
        Testnet.create(
            directory.resolve("net"),
            new TestnetPlan(
                "remote-1",
                Collections.nCopies(4, ordinary),
                UnaryOperator.identity(),
                false,
                basePort,
                Duration.ofMillis(500),
                null));
    validator = testnet.node("0");

    AppConfig.read(validator.home().appToml())
        .with(AppConfig.SNAPSHOT_INTERVAL, INTERVAL)
        .with(
            AppConfig.WORKERS,
            Addresses.parse(workers.get(0).address() + "," + workers.get(1).address()))
        .with(AppConfig.WORKER_TLS, directory.resolve("tls/node").toString())
        .write(validator.home().appToml());
    shell.vatd("testnet up --home", testnet.directory()).ok();
  }

  @AfterAll
  static void stop() {
    if (testnet != null) {
      testnet.stopAll();
    }
    shell.close();
  }

  @Test
  @Order(1)
  void itAgreesWithTheOthersWhileAWorkerIsKilledAndAVatMoves() {
    Load load = new Load(testnet, 4);
    try {
      JsonNode before = onValidator("worker list -o json").json();
      assertThat(before.at("/hosts/0/vats")).as("the vats on the node itself").isEmpty();
      workers.get(0).kill();
      workers.get(0).start();
      JsonNode vat = before.at("/hosts/2/vats/0");
      JsonNode after =
          onValidator("worker move -o json " + vat.asText() + " " + workers.get(0).address())
              .json();
      assertThat(after.at("/hosts/1/vats")).contains(vat);
      long height = testnet.height();
      await(() -> snapshots().higher(height) != null);
    } finally {
      assertThat(load.stop().rejected()).isZero();
    }
    assertAgreement(validator, 1);
  }

  @Test
  @Order(2)
  void aNewNodeRestoresItsSnapshot() {
    TestnetNode joiner = Join.prepare(testnet, List.of(validator));
    // It was given the settings of node0, whose workers serve no other node.
    AppConfig.read(joiner.home().appToml())
        .with(AppConfig.WORKERS, Addresses.parse(""))
        .write(joiner.home().appToml());
    shell.vatd("testnet restart " + joiner.name(), "--home", testnet.directory()).ok();
    long earliest = joiner.rpc().status().earliestHeight();
    assertThat(earliest).isGreaterThan(INTERVAL);
    assertAgreement(joiner, earliest);
    joiner.process().stop();
  }

  @Test
  @Order(3)
  void aWorkersLostDiskIsReportedAndASnapshotMendsIt() {
    validator.process().stop();
    WorkerProcess worker = workers.get(0);
    worker.kill();
    Directories.delete(worker.home);
    worker.start();
    assertThat(onValidator("start --with-comet=false").complaint())
        .contains(worker.address(), "lost its disk", "vatd snapshots restore");
    long height = snapshots().last();
    onValidator("snapshots restore " + height).ok();
    shell.vatd("testnet restart node0 --home", testnet.directory()).ok();
    assertAgreement(validator, height);
    assertThat(new KernelFiles(validator.home().kernel()).vats()).isEmptyDirectory();
    assertThat(new KernelFiles(new Home(worker.home).kernel()).vats()).isNotEmptyDirectory();
  }

  @Test
  @Order(4)
  void aWorkerTakesNoCertificateButItsNodes() throws IOException {
    shell.vatd("worker certificates other").ok();
    // This one trusts the worker, so it is the worker that refuses.
    Files.copy(
        directory.resolve("tls/node/ca.pem"),
        directory.resolve("other/node/ca.pem"),
        StandardCopyOption.REPLACE_EXISTING);
    for (String certificates : List.of("other/node", "tls/worker")) {
      try (WorkerChannel channel =
          new WorkerChannel(
              AppConfig.address(workers.get(1).address()), directory.resolve(certificates))) {
        assertThatThrownBy(() -> channel.identify(new NodeRun("", 1, "", true, List.of())))
            .hasMessageContaining("TLS failed");
      }
    }
    assertThat(Files.getPosixFilePermissions(directory.resolve("tls/node/key.pem")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  private static void assertAgreement(TestnetNode node, long first) {
    TestnetNode ordinary = testnet.node("1");
    long last = testnet.height();
    await(() -> node.height() > last && ordinary.height() > last);
    try (NodeClient client = node.connect()) {
      for (long height = first; height <= last; height++) {
        assertThat(client.vats().appHash(height).getAppHash())
            .as("the app hash of %s at %s", node.name(), height)
            .isEqualTo(ordinary.rpc().header(height + 1).appHash());
      }
    }
  }

  private static Shell.Result onValidator(String command) {
    return shell.vatd(command, "--home", validator.home().root());
  }

  private static NavigableSet<Long> snapshots() {
    return new Snapshots(validator.home()).store().heights();
  }

  private static void await(BooleanSupplier condition) {
    assertThat(Poll.within(Shell.PATIENCE, condition))
        .as(() -> TextFiles.read(validator.process().logFile()))
        .isTrue();
  }
}
