package org.vatchain.node.forensics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.node.forensics.Specimen.call;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.Transport;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.node.home.Finding;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.remote.placement.Placement;
import org.vatchain.sync.SnapshotFile;

/** Damage is found offline. In a running node, it and a full disk stop the node, and end no vat. */
@Timeout(120)
class DamageTest {
  /** Loads the heap, and writes enough that the old base is read to build a new one. */
  private static final MsgCall[] WORK = {
    call("greeter", "greet", "[\"Ada\"]"),
    call("hoarder", "add", "[10, 900]"),
    call("hoarder", "add", "[11, 900]"),
    call("hoarder", "add", "[12, 900]")
  };

  private static Specimen specimen;
  private static ByteString expected;

  @TempDir Path directory;
  private Home home;

  private interface Harm {
    void to(Path file) throws IOException;
  }

  @BeforeAll
  static void runUndamaged(@TempDir Path scratch) {
    specimen = new Specimen(scratch.resolve("specimen"));
    expected = work(specimen.copyTo(scratch.resolve("undamaged")), Specimen.CONFIG, Disk.DURABLE);
  }

  @BeforeEach
  void copy() {
    home = specimen.copyTo(directory.resolve("home"));
  }

  static Stream<Arguments> damagedFiles() {
    Harm garble = file -> overwrite(file, 0);
    Harm dent = file -> overwrite(file, Files.size(file) / 2);
    Harm cut = file -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 5000));
    Harm lose = Files::delete;
    return Stream.of(
        Arguments.of("host", "state.sqlite", garble, "state.sqlite"),
        Arguments.of("host", "state.sqlite", cut, "state.sqlite"),
        Arguments.of("kernel", "state.sqlite", garble, "state.sqlite"),
        Arguments.of("kernel", "state.sqlite", cut, "state.sqlite"),
        Arguments.of("greeter", "state.sqlite", garble, "state.sqlite"),
        Arguments.of("greeter", "state.sqlite", cut, "state.sqlite"),
        Arguments.of("greeter", "state.sqlite", lose, "has lost step"),
        Arguments.of("greeter", "1-", dent, "heap snapshot"),
        Arguments.of("greeter", "1-", cut, "heap snapshot"),
        Arguments.of("greeter", "1-", lose, "heap snapshot"),
        Arguments.of("hoarder", "0-", dent, "base"),
        Arguments.of("hoarder", "0-", cut, "base"),
        Arguments.of("hoarder", "0-", lose, "base"));
  }

  @ParameterizedTest(name = "{index}: {0} {1}")
  @MethodSource("damagedFiles")
  void aDamagedFileIsFoundAndStopsTheNode(String part, String prefix, Harm harm, String cause)
      throws IOException {
    Path file =
        Directories.list(directoryOf(part)).stream()
            .filter(each -> each.getFileName().toString().startsWith(prefix))
            .findFirst()
            .orElseThrow();
    harm.to(file);
    assertThat(faults()).extracting(Finding::part).containsOnly(idOf(part));
    assertStops(Specimen.CONFIG, Disk.DURABLE, cause);
    assertRestoreMends();
  }

  @ParameterizedTest
  @ValueSource(strings = {"segment = zeroblob(50)", "size = 3", "last_entry = last_entry - 1"})
  void aDamagedTranscriptIsFoundAndStopsTheNode(String change) {
    Specimen.tamper(directoryOf("greeter"), "UPDATE journal SET " + change + " WHERE track = 1");
    assertThat(faults()).extracting(Finding::part).containsOnly(idOf("greeter"));
    assertThatThrownBy(() -> work(home, Specimen.CONFIG, Disk.DURABLE))
        .isInstanceOf(LocalFault.class)
        .hasStackTraceContaining("damaged");
    assertRestoreMends();
  }

  @Test
  void aLostKernelIsFoundAndStopsTheNode() throws IOException {
    Files.delete(directoryOf("kernel").resolve("state.sqlite"));
    assertThat(faults()).extracting(Finding::part).containsOnly("kernel");
    assertStops(Specimen.CONFIG, Disk.DURABLE, "has lost its last");
    assertRestoreMends();
  }

  @Test
  void aDamagedHeapCacheOrSnapshotFileCostsNothing() throws IOException {
    Files.writeString(directoryOf("greeter").resolve("heap.cache"), "rubbish".repeat(100));
    overwrite(home.snapshots().resolve(Specimen.HEIGHT + ".snapshot"), 1000);
    assertThat(faults()).extracting(Finding::part).containsExactly("snapshot");
    assertThat(work(home, Specimen.CONFIG, Disk.DURABLE)).isEqualTo(expected);
  }

  @Test
  void aDamagedSavedRequestStopsTheNode() throws IOException {
    Files.writeString(home.host().resolve("finalize-block.request"), "rubbish");
    assertStops(overGrpc(), Disk.DURABLE, "cannot read the requests saved in");
  }

  /** SQLite gives the same error at its page limit as on a full disk. */
  @ParameterizedTest
  @ValueSource(strings = {"host", "kernel", "hoarder"})
  void aFullDiskStopsTheNodeAndLosesNothing(String part) throws SQLException {
    Path full = directoryOf(part).resolve("state.sqlite");
    try (Connection connection = Disk.DURABLE.open(full);
        Statement statement = connection.createStatement()) {
      // Each write then needs new pages, wherever its own row would have fitted.
      statement.execute("CREATE TABLE ballast (bytes BLOB)");
      statement.execute(
          "CREATE TRIGGER fill AFTER INSERT ON %s BEGIN INSERT INTO ballast VALUES (zeroblob(9999)); END"
              .formatted(part.equals("host") ? "past" : "steps"));
      statement.execute("VACUUM");
    }
    Disk disk =
        new Disk() {
          @Override
          public Connection open(Path file) throws SQLException {
            Connection connection = Disk.super.open(file);
            if (file.equals(full)) {
              try (Statement statement = connection.createStatement()) {
                statement.execute("PRAGMA max_page_count = 1");
              }
            }
            return connection;
          }
        };
    assertStops(Specimen.CONFIG, disk, "disk is full");
    assertThat(faults()).isEmpty();
    assertThat(work(home, Specimen.CONFIG, Disk.DURABLE)).isEqualTo(expected);
  }

  @Test
  void aFullDiskUnderASavedRequestStopsTheNodeAndLosesNothing() throws IOException {
    Path partial = home.host().resolve("finalize-block.request.partial");
    Files.createSymbolicLink(partial, Path.of("/dev/full"));
    assertStops(overGrpc(), Disk.DURABLE, "No space left on device");
    Files.delete(partial);
    assertThat(work(home, overGrpc(), Disk.DURABLE)).isEqualTo(expected);
  }

  @Test
  void aSoundHomeIsLeftAsItWasEvenWithVatsAheadOfARollback() throws IOException {
    AppServer.rollBack(home, Specimen.CONFIG, 2);
    Map<Path, Hash> before = contents();
    Verification found = Verifier.verify(home);
    assertThat(found.faults()).isEmpty();
    assertThat(found.height()).isEqualTo(2);
    assertThat(found.vats()).isGreaterThanOrEqualTo(4);
    assertThat(found.bytes()).isGreaterThan(2_000_000);
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void everyChangedRowIsNamed() {
    String hoard = "FROM kv WHERE CAST(key AS TEXT) LIKE 'vt/hoard/%')";
    Specimen.tamper(directoryOf("hoarder"), "DELETE FROM kv WHERE key = (SELECT min(key) " + hoard);
    Specimen.tamper(
        directoryOf("hoarder"),
        "UPDATE kv SET value = x'00' WHERE key = (SELECT max(key) " + hoard);
    Specimen.tamper(
        directoryOf("fickle"), "INSERT INTO kv VALUES (CAST('vextra' AS BLOB), x'00', NULL)");
    Specimen.tamper(
        home.host(), "UPDATE live SET value = x'31' WHERE key = CAST(x'0200' || 'uist' AS BLOB)");
    Specimen.tamper(
        directoryOf("kernel"),
        "DELETE FROM kv WHERE key = (SELECT min(key) FROM kv WHERE key > x'016f')");

    assertThat(faults())
        .extracting(fault -> fault.part() + ": " + fault.problem())
        .anyMatch(fault -> fault.matches("host: the key .*uist of the bank store does not match.*"))
        .anyMatch(fault -> fault.matches("kernel: the key .* is not what its hash covers"))
        .anyMatch(fault -> fault.matches("kernel: .* is mentioned, but has no entry"))
        .anyMatch(fault -> fault.startsWith(idOf("fickle") + ": the key vatstore extra "))
        .filteredOn(fault -> fault.startsWith(idOf("hoarder") + ": the key vatstore t/hoard/"))
        .hasSize(2);
  }

  @Test
  void aKeyTooDamagedToDecodeIsNamedAndHidesNoOther() {
    Specimen.tamper(
        directoryOf("fickle"),
        "INSERT INTO kv VALUES (x'6b80', x'00', NULL), (CAST('vextra' AS BLOB), x'00', NULL)");

    assertThat(faults())
        .extracting(Finding::problem)
        .containsExactlyInAnyOrder(
            "the key c-list \\x80 is not what its hash covers",
            "the key vatstore extra is not what its hash covers");
  }

  @Test
  void aRowThatNoHashCoversIsFound() {
    Specimen.tamper(home.host(), "INSERT INTO live VALUES (x'0299', 1, x'31', NULL)");
    assertThat(faults()).containsExactly(new Finding("host", "no hash covers 1 of its rows"));
  }

  @Test
  void aSoundVatOfAnotherHistoryBreaksItsLinks() throws IOException {
    Home other = specimen.copyTo(directory.resolve("other"));
    for (Home each : List.of(home, other)) {
      try (TestChain chain = Specimen.open(each)) {
        chain.run(
            TestChain.BOB, call("fickle", "write", "[\"" + each.root().getFileName() + "\"]"));
      }
    }
    Directories.delete(directoryOf("fickle"));
    assertThat(faults()).singleElement().asString().contains("is missing");

    Files.move(specimen.directoryOf(other, "fickle"), directoryOf("fickle"));
    assertThat(faults())
        .extracting(Finding::problem)
        .hasSize(2)
        .allMatch(problem -> problem.matches("its hash after step .* the (host|kernel) has"));
  }

  @Test
  void aVatOnAWorkerHostIsNamedAndIsNoFault() throws SQLException {
    Directories.delete(directoryOf("fickle"));
    Placement.open(Disk.DURABLE, home.kernel()).close();
    try (Connection connection = Disk.DURABLE.open(home.kernel().resolve("placement.sqlite"));
        Statement statement = connection.createStatement()) {
      statement.execute("INSERT INTO hosts VALUES ('w', 'w.example:1', 1)");
      statement.execute("INSERT INTO vats VALUES (" + idOf("fickle").substring(1) + ", 'w')");
    }
    assertThat(Verifier.verify(home).elsewhere()).containsExactly(idOf("fickle"));
    assertThat(faults()).isEmpty();
  }

  private void assertStops(AppConfig config, Disk disk, String cause) {
    assertThatThrownBy(() -> work(home, config, disk))
        .isInstanceOf(LocalFault.class)
        .hasMessageContaining(cause);
  }

  private void assertRestoreMends() {
    Snapshots snapshots = new Snapshots(home);
    SnapshotFile snapshot = snapshots.store().get(Specimen.HEIGHT);
    snapshots.restore(snapshot, snapshot.manifest().appHash());
    assertThat(work(home, Specimen.CONFIG, Disk.DURABLE)).isEqualTo(expected);
  }

  /** Gives the app hash after the work, or throws what the node stopped with. */
  private static ByteString work(Home home, AppConfig config, Disk disk) {
    try (TestChain chain = new TestChain(home.root(), config, disk)) {
      try {
        assertThat(chain.height()).isEqualTo(Specimen.HEIGHT);
        chain.run(TestChain.BOB, WORK);
        return chain.block().getAppHash();
      } catch (RuntimeException refused) {
        assertThat(chain.node().stopped()).isDone();
        chain.node().await();
        throw refused;
      }
    }
  }

  private static AppConfig overGrpc() {
    return Specimen.CONFIG.with(AppConfig.ABCI_TRANSPORT, Transport.GRPC);
  }

  private static void overwrite(Path file, long position) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek(position);
      open.writeBytes("rubbish".repeat(10));
    }
  }

  private List<Finding> faults() {
    return Verifier.verify(home).faults();
  }

  private Path directoryOf(String part) {
    return switch (part) {
      case "host" -> home.host();
      case "kernel" -> new KernelFiles(home.kernel()).kernel();
      default -> specimen.directoryOf(home, part);
    };
  }

  private static String idOf(String part) {
    return part.equals("host") || part.equals("kernel") ? part : specimen.id(part);
  }

  /** Even a reader makes SQLite create an empty log, and an index of it. */
  private Map<Path, Hash> contents() throws IOException {
    Map<Path, Hash> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(home.root())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.size(file) > 0 && !file.toString().endsWith("-shm")) {
          contents.put(file, Hash.of(Files.readAllBytes(file)));
        }
      }
    }
    return contents;
  }
}
