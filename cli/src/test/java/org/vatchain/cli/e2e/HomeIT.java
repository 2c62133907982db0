package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ObjectArrays;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometRecords;
import org.vatchain.node.cometbft.CometRollback;
import org.vatchain.node.cometbft.CometRpc;

/**
 * A chain's only validator, on real CometBFT, loses parts of its home or all of it. Each test has a
 * copy of the same stopped home, and does what the messages say.
 */
class HomeIT {
  private static final int PORTS = Shell.freePorts();
  private static final CometRpc RPC = new CometRpc("http://127.0.0.1:" + (PORTS + 1));

  @TempDir static Path directory;
  private static Shell shell;
  private static String firstTx;

  /** The height of the home "last". "early" is 20 blocks behind it, and "recent" 3. */
  private static long last;

  @TempDir Path home;

  @BeforeAll
  static void runAChain() throws IOException {
    shell = new Shell(directory);
    Path home = directory.resolve("last");
    on(home, "keys add admin --keyring-backend test").ok();
    init(home, "first --chain-id demo --authority admin --snapshot-interval 10");
    on(home, "genesis add-account admin 1000000000ubld").ok();
    on(home, "genesis add-vat greeter", Vats.path("greeter.js")).ok();

    Shell.Running node = start(home, "start");
    firstTx = greet(home);
    node.await(() -> !new Snapshots(new Home(home)).store().heights().isEmpty());
    on(home, "snapshots dump latest", directory.resolve("while-running.zip")).ok();
    node.stop();

    last = lastBlock(home) + 20;
    copy(home, directory.resolve("early"));
    runTo(home, last - 3);
    copy(home, directory.resolve("recent"));
    runTo(home, last);
    on(home, "snapshots dump latest", directory.resolve("dump.zip")).ok();
  }

  @AfterEach
  void close() {
    shell.close();
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          data/state.db                      | missing | cometbft | state.db is missing      | snapshots restore FILE
          data/blockstore.db                 | empty   | cometbft | blockstore.db is empty   | snapshots restore FILE
          data/blockstore.db/CURRENT         | missing | cometbft | CURRENT is missing       | snapshots restore FILE
          data/state.db data/blockstore.db   | missing | cometbft | blockstore.db is missing | snapshots restore FILE
          data/state.db                      | early   | cometbft | from different times     | snapshots restore FILE
          data/state.db data/blockstore.db   | early   | cometbft | from an earlier time     | snapshots restore FILE
          data/host                          | missing | host     | state.sqlite is missing  | snapshots restore
          data/host/state.sqlite             | empty   | host     | state.sqlite is empty    | snapshots restore
          data/host/state.sqlite             | garbled | host     | state.sqlite is damaged  | snapshots restore
          data/host                          | early   | host     | host is from an earlier  | snapshots restore
          data/kernel/kernel/state.sqlite    | empty   | kernel   | state.sqlite is empty    | snapshots restore
          data/kernel                        | early   | kernel   | from an earlier time     | snapshots restore
          data/kernel                        | recent  | kernel   | from an earlier time     | rollback --height
          data/kernel/vats/v2                | missing | v2       | state.sqlite is missing  | snapshots restore
          data/kernel/vats/v2/state.sqlite   | empty   | v2       | state.sqlite is empty    | snapshots restore
          data/priv_validator_state.json     | missing | signer   | state.json is missing    | comet sign-after HEIGHT
          data/priv_validator_state.json     | empty   | signer   | state.json is empty      | comet sign-after HEIGHT
          data/priv_validator_state.json     | recent  | signer   | this key has signed      | comet sign-after HEIGHT
          config/node_key.json               | empty   | keys     | node_key.json is empty   | init --mend
          config/app.toml config/config.toml | missing | config   | config.toml is missing   | init --mend
          """)
  void eachCommandNamesThePartAndARemedyThatWorks(
      String paths, String harm, String part, String problem, String remedy) throws IOException {
    copy(directory.resolve("last"), home);
    harm(paths, harm);

    String complaint = on(home, "start").complaint();
    assertThat(complaint).contains(problem, remedy);
    Shell.Result verified = on(home, "verify -o json");
    assertThat(verified.status()).isEqualTo(3);
    assertThat(Json.parse("stdout", verified.stdout()).findValuesAsText("part")).containsOnly(part);
    assertThat(verified.stdout()).contains(problem, remedy);
    if (!part.matches("signer|keys")) {
      assertThat(on(home, "rollback --height " + (last - 1)).complaint()).isEqualTo(complaint);
    }

    String advised =
        complaint
            .substring(complaint.indexOf(remedy), complaint.lastIndexOf(" --home"))
            .replace("FILE", directory.resolve("dump.zip").toString())
            .replace("HEIGHT", Long.toString(lastBlock(directory.resolve("last"))));
    on(home, advised + (remedy.startsWith("init") ? Shell.addresses(PORTS) : "")).ok();
    runTo(home, last + 2);
  }

  @Test
  void withNoSnapshotTheBlocksAreRunAgain() throws IOException {
    copy(directory.resolve("last"), home);
    harm("data/snapshots data/host", "missing");
    assertThat(on(home, "start").complaint()).contains("Delete", "runs every block again");
    harm("data/host data/kernel", "missing");
    runTo(home, last + 2);
  }

  @Test
  void aDamagedIndexOrPoolOfEvidenceIsNamedAndCanBeDoneWithout() throws IOException {
    copy(directory.resolve("last"), home);
    harm("data/tx_index.db/CURRENT data/evidence.db/CURRENT", "empty");
    assertThat(on(home, "start").complaint()).contains("tx_index.db away", "evidence.db away");
    harm("data/tx_index.db data/evidence.db", "missing");
    runTo(home, last + 2);
  }

  @Test
  void aLostKeyOrGenesisIsNotMadeUp() throws IOException {
    copy(directory.resolve("last"), home);
    Path genesis = new Home(home).genesisJson();
    Files.writeString(genesis, Files.readString(genesis).replace("\"demo\"", "\"other\""));
    assertThat(on(home, "start").complaint()).contains("of the chain other", "Copy genesis.json");

    harm("config/genesis.json config/priv_validator_key.json", "missing");
    assertThat(on(home, "start").complaint())
        .contains("genesis.json is missing", "priv_validator_key.json is missing");
    assertThat(home.resolve("config/priv_validator_key.json")).doesNotExist();
  }

  @Test
  void aStartFinishesARollbackThatWasInterrupted() throws IOException {
    copy(directory.resolve("last"), home);
    // This CometBFT kills the vatd that runs it, once its own half of the rollback is done.
    Path killer =
        shell.write(
            "killer",
            "#!/bin/sh\n'%s' \"$@\"\n[ $1 = version ] || kill -KILL $PPID\n"
                .formatted(CometBinary.pinned().executable()));
    assertThat(killer.toFile().setExecutable(true)).isTrue();
    assertThat(
            shell
                .vatd("rollback --height", last - 4, "--cometbft", killer, "--home", home)
                .status())
        .isEqualTo(137);

    assertThat(runTo(home, last + 2)).contains("interrupted rollback, to height " + (last - 4));
    assertThat(CometRollback.unfinished(new Home(home))).isEmpty();
  }

  @Test
  void aRefusedRollbackLeavesNothingToFinish() throws IOException {
    copy(directory.resolve("last"), home);
    on(home, "snapshots export").ok();
    on(home, "snapshots restore latest").ok();
    assertThat(on(home, "rollback --height " + (last - 1)).complaint()).contains("can roll back");
    assertThat(runTo(home, last + 2)).doesNotContain("interrupted");
  }

  @Test
  void aDumpAndTheKeyBringBackAChainWhoseOnlyDiskIsLost() throws IOException {
    copy(
        directory.resolve("last/config/priv_validator_key.json"),
        home.resolve("config/priv_validator_key.json"));
    init(home, "again");
    byte[] dump = Files.readAllBytes(directory.resolve("while-running.zip"));
    Path cut = Files.write(home.resolve("cut.zip"), Arrays.copyOf(dump, dump.length - 1000));
    assertThat(on(home, "snapshots restore", cut).complaint()).contains("is damaged");
    assertThat(new Home(home).host()).doesNotExist();

    JsonNode restored =
        on(home, "snapshots restore -o json", directory.resolve("while-running.zip")).json();
    long end = restored.path("lastBlock").asLong();
    assertThat(on(home, "start").complaint()).contains("has signed block " + end, "sign-after");

    // The true record is later than the dump, and no peer has the blocks between.
    harm("data/priv_validator_state.json", "last");
    assertThat(on(home, "start").complaint()).contains("sign-after " + end + " --force");
    assertThat(on(home, "comet sign-after " + end).complaint()).contains("only --force");
    on(home, "comet sign-after --force " + end).ok();
    runTo(home, end + 3);
    on(home, "rollback").ok();
    runTo(home, end + 5);
    assertThat(on(home, "verify").ok()).contains("is sound");
  }

  @Test
  void aRestoreIntoANewHomeCanBeRunAgainAfterACrash() throws IOException {
    init(home, "again");
    Path genesis = new Home(home).genesisJson();
    String madeUp = Files.readString(genesis);
    on(home, "snapshots restore", directory.resolve("dump.zip")).ok();
    // As it is between the state's turn and that of the genesis and the blocks.
    Files.writeString(genesis, madeUp);
    harm("data/state.db data/blockstore.db", "missing");

    on(home, "snapshots restore", directory.resolve("dump.zip")).ok();
    assertThat(genesis).hasSameTextualContentAs(directory.resolve("last/config/genesis.json"));
    assertThat(lastBlock(home)).isGreaterThanOrEqualTo(last);
  }

  @Test
  void settingsThatAreWrittenAnewPruneNothing() throws IOException {
    copy(directory.resolve("last"), home);
    harm("config/app.toml", "missing");
    on(home, "init --mend").ok();
    AppConfig mended = AppConfig.read(new Home(home).appToml());
    assertThat(mended.get(AppConfig.MIN_RETAIN_BLOCKS)).isZero();
    assertThat(mended.get(AppConfig.KEEP_HEIGHTS)).isZero();
  }

  @Test
  void oldBlocksAndTheirIndexAreDroppedAndAFillingDiskIsNoticed() throws IOException {
    copy(directory.resolve("last"), home);
    Path settings = new Home(home).appToml();
    long freeMebibytes = home.toFile().getUsableSpace() >> 20;
    edit(settings, "min-free-disk-mib = \\d+", "min-free-disk-mib = " + 2 * freeMebibytes);
    assertThat(on(home, "start").complaint()).contains("the disk is nearly full");
    edit(settings, "min-free-disk-mib = \\d+", "min-free-disk-mib = " + freeMebibytes / 4);

    Shell.Running node = start(home, "start --min-retain-blocks 11");
    long firstHeight = RPC.get("tx?hash=0x" + firstTx).path("height").asLong();
    node.await(() -> RPC.status().earliestHeight() > Math.max(firstHeight, 20));
    assertThat(node.stop().stderr()).contains("the disk is filling");

    // The index is pruned at a start, and CometBFT goes on writing to what is left.
    node = start(home, "start");
    long earliest = RPC.status().earliestHeight();
    String secondTx = greet(home);
    assertThatThrownBy(() -> RPC.get("tx?hash=0x" + firstTx)).hasMessageContaining("not found");
    JsonNode indexed = RPC.get("tx_search?query=%22tx.height%3E0%22&per_page=100").path("txs");
    // The others are the proposer's, which set the pace.
    assertThat(indexed.findValuesAsText("hash")).contains(secondTx).doesNotContain(firstTx);
    assertThat(indexed).allMatch(tx -> tx.path("height").asLong() >= earliest);
    assertThat(RPC.get("block_search?query=%22block.height=" + earliest + "%22").path("blocks"))
        .hasSize(1);
    node.stop();
  }

  /** {@code how} is missing, empty, garbled, or the name of the home to take the paths from. */
  private void harm(String paths, String how) throws IOException {
    for (String name : Splitter.on(' ').split(paths)) {
      Path path = home.resolve(name);
      boolean isDirectory = Files.isDirectory(path);
      Directories.delete(path);
      if (how.equals("empty") && isDirectory) {
        Files.createDirectory(path);
      } else if (how.matches("empty|garbled")) {
        Files.writeString(path, how.equals("empty") ? "" : "garbage ".repeat(1000));
      } else if (!how.equals("missing")) {
        copy(directory.resolve(how).resolve(name), path);
      }
    }
  }

  private static void init(Path home, String options) throws IOException {
    on(home, "init " + options + Shell.addresses(PORTS)).ok();
    edit(new Home(home).configToml(), "timeout_commit = .*", "timeout_commit = \"50ms\"");
  }

  /** Returns the log. */
  @CanIgnoreReturnValue
  private static String runTo(Path home, long height) {
    Shell.Result halted = on(home, "start --halt-height " + height);
    halted.ok();
    assertThat(lastBlock(home)).isGreaterThanOrEqualTo(height);
    return halted.stderr();
  }

  private static long lastBlock(Path home) {
    return new CometRecords(new CometHome(new Home(home)).databases()).lastBlock();
  }

  private static Shell.Running start(Path home, String command) {
    Shell.Running node = shell.startVatd(command, "--home", home);
    node.await(() -> Shell.heightAt(RPC) > 0);
    return node;
  }

  /** Returns the transaction's hash. */
  private static String greet(Path home) {
    return on(home, "tx call greeter greet Ada --from admin -o json")
        .json()
        .findPath("txHash")
        .asText();
  }

  private static Shell.Result on(Path home, String command, Object... more) {
    return shell.quickVatd(command, ObjectArrays.concat(more, "--home=" + home));
  }

  private static void edit(Path file, String pattern, String replacement) throws IOException {
    Files.writeString(file, Files.readString(file).replaceFirst(pattern, replacement));
  }

  private static void copy(Path from, Path to) throws IOException {
    for (Path file : MoreFiles.fileTraverser().breadthFirst(from)) {
      Path target = to.resolve(from.relativize(file));
      if (Files.isRegularFile(file)) {
        MoreFiles.createParentDirectories(target);
        Files.copy(file, target);
      }
    }
  }
}
