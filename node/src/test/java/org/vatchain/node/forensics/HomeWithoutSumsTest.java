package org.vatchain.node.forensics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.golden.GoldenChain;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometRollback;
import org.vatchain.sync.Manifest;

/** A home of release 0.1.0, whose rows have no checksums, before and after its upgrade. */
@Timeout(120)
class HomeWithoutSumsTest {
  @TempDir Path directory;
  private GoldenChain golden;
  private Home home;

  @BeforeEach
  void unpack() throws IOException {
    golden = GoldenChain.unpack("0.1.0", directory);
    home = golden.home();
  }

  @Test
  void readersUseItAndMigrateNothing() throws IOException {
    Map<Path, Hash> before = databases();
    Manifest original = new Snapshots(home).store().get(golden.height()).manifest();

    assertThat(Verifier.verify(home).faults()).isEmpty();
    assertThat(new Snapshots(home).export(Specimen.CONFIG, 0).manifest()).isEqualTo(original);
    assertThatThrownBy(() -> rollBack(golden.height() - 1))
        .isInstanceOf(BadInput.class)
        .hasMessageEndingWith("roll it back with the release that runs it");
    assertThat(databases()).isEqualTo(before);
  }

  @Test
  void theUpgradeSumsAllRowsOfTheHostAndTheKernelAndNoIdleVats() throws IOException {
    Map<Path, Hash> before = databases();
    upgrade(1);

    assertThat(count(home.host(), "live WHERE sum ISNULL")).isZero();
    assertThat(count(home.host(), "past WHERE sum ISNULL")).isZero();
    KernelFiles files = new KernelFiles(home.kernel());
    assertThat(count(files.kernel(), "kv WHERE sum ISNULL")).isZero();
    assertThat(count(files.kernel(), "journal WHERE sum ISNULL")).isZero();
    assertThat(count(files.kernel(), "steps WHERE head_sum ISNULL OR batch_sum ISNULL")).isZero();
    assertThat(databases().entrySet())
        .filteredOn(
            file -> file.getKey().startsWith(files.vats()) && !before.entrySet().contains(file))
        .isNotEmpty()
        .anyMatch(file -> count(file.getKey().resolveSibling(""), "kv WHERE sum ISNULL") > 0);
    assertThat(Verifier.verify(home).faults()).isEmpty();
  }

  @Test
  void aRollbackEndsAtTheBlockBeforeTheUpgrade() throws IOException {
    upgrade(2);
    long last = golden.height();

    assertThatThrownBy(() -> rollBack(last - 1))
        .isInstanceOf(BadInput.class)
        .hasMessage("block 29 upgraded this home, so it cannot roll back below height 28");
    assertThatThrownBy(() -> AppServer.rollBack(home, Specimen.CONFIG, last - 1))
        .hasMessageEndingWith("below height 28");
    AppServer.rollBack(home, Specimen.CONFIG, last);
    assertThatThrownBy(() -> rollBack(last - 1))
        .hasMessageStartingWith("block 29 upgrades this home");

    try (TestChain chain = Specimen.open(home)) {
      chain.block();
      assertThat(chain.height()).isEqualTo(last + 1);
    }
  }

  private void upgrade(int blocks) {
    AppConfig config = Specimen.CONFIG.with(AppConfig.UPGRADE_HEIGHT, golden.height() + 1);
    try (TestChain chain = new TestChain(home.root(), config, Disk.DURABLE)) {
      for (int i = 0; i < blocks; i++) {
        chain.block();
      }
    }
  }

  /** As in a home where CometBFT has run, which a refusal must not reach. */
  private void rollBack(long height) throws IOException {
    Files.createDirectories(home.data().resolve("state.db"));
    assertThat(new CometHome(home).hasStarted()).isTrue();
    CometRollback.run(
        home,
        Specimen.CONFIG,
        () -> {
          throw new AssertionError("CometBFT was to be run");
        },
        height);
  }

  private Map<Path, Hash> databases() throws IOException {
    Map<Path, Hash> hashes = new TreeMap<>();
    for (Path file : MoreFiles.fileTraverser().breadthFirst(home.data())) {
      if (file.toString().endsWith(".sqlite")) {
        hashes.put(file, Hash.of(Files.readAllBytes(file)));
      }
    }
    return hashes;
  }

  private static long count(Path store, String rows) {
    try (Connection connection = Disk.DURABLE.open(store.resolve("state.sqlite"));
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT count(*) FROM " + rows)) {
      return result.getLong(1);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
