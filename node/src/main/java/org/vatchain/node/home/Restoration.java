package org.vatchain.node.home;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cdp.text.Text;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometDatabases;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometRecords;
import org.vatchain.node.cometbft.CometRollback;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.SnapshotFile;

/**
 * Gives a stopped home a snapshot's state, and blocks that go on from it: its own if they will do,
 * and else a dump's. All is checked before anything is changed. After a crash it can be run again.
 * The keys and the record of the last vote are never touched.
 */
public final class Restoration {
  /**
   * What a home now holds.
   *
   * @param lastBlock the last that the next start runs
   * @param setAside where the databases and the genesis are that a dump's have replaced
   */
  public record Result(Manifest manifest, long lastBlock, @Nullable Path setAside) {}

  private final CometHome comet;
  private final Home home;
  private final Supplier<CometBinary> binary;
  private final @Nullable Hash trusted;

  /** {@code trusted} is an app hash that the snapshot must have, besides that of the blocks. */
  public Restoration(Home home, Supplier<CometBinary> binary, @Nullable Hash trusted) {
    this.comet = new CometHome(home);
    this.home = home;
    this.binary = binary;
    this.trusted = trusted;
  }

  /** From one of the home's own snapshots. */
  public Result from(long height) {
    SnapshotFile snapshot = new Snapshots(home).store().get(height);
    if (!comet.usesLevelDb()) {
      new Snapshots(home).restore(snapshot, trusted);
      return new Result(snapshot.manifest(), height, null);
    }
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data())) {
      return withOwnBlocks(snapshot);
    }
  }

  public Result from(Path file) {
    if (!comet.usesLevelDb()) {
      throw new BadInput("a dump restores only a home whose db_backend is goleveldb");
    }
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data());
        Dump dump = Dump.open(file, home, comet.databases().directory().resolve("unpacking"))) {
      Manifest manifest = dump.snapshot().manifest();
      CometRecords dumped = dump.databases().map(CometRecords::new).orElse(null);
      long ownLast = blocksFrom(manifest.height()).map(CometRecords::lastBlock).orElse(0L);
      Result result =
          dumped == null || ownLast >= dumped.lastBlock()
              ? withOwnBlocks(dump.snapshot())
              : withDumpedBlocks(dump, dumped);
      new Snapshots(home).store().add(dump.snapshot());
      return result;
    }
  }

  private Result withOwnBlocks(SnapshotFile snapshot) {
    long height = snapshot.manifest().height();
    CometRecords own =
        blocksFrom(height)
            .orElseThrow(
                () ->
                    new BadInput(
                        "CometBFT has no blocks here that go on from height %s; restore a dump from a node that has, which brings them"
                            .formatted(height)));
    requireTrusted(snapshot.manifest(), own);
    // If the node had strayed, CometBFT would expect its wrong hash again.
    CometBinary undoer = height < own.stateHeight() && own.canUndoLastBlock() ? binary.get() : null;
    new Snapshots(home).replaceState(snapshot);
    if (undoer != null) {
      CometRollback.undoLastBlock(undoer, home);
    }
    return new Result(snapshot.manifest(), own.lastBlock(), null);
  }

  private Result withDumpedBlocks(Dump dump, CometRecords dumped) {
    Manifest manifest = dump.snapshot().manifest();
    String chainId = GenesisDocument.read(dump.genesisJson()).chainId();
    if (!dumped.isConsistent()
        || !dumped.reaches(manifest.height())
        || !dumped.chainId().equals(chainId)) {
      throw new BadInput("the dump's snapshot, blocks and genesis do not belong together");
    }
    requireSameChain(chainId);
    requireTrusted(manifest, dumped);
    new Snapshots(home).replaceState(dump.snapshot());
    try {
      Path setAside = setAside();
      HomeFiles.write(home.genesisJson(), TextFiles.read(dump.genesisJson()));
      CometDatabases unpacked = dump.databases().orElseThrow();
      Files.move(unpacked.blocks(), comet.databases().blocks(), ATOMIC_MOVE);
      Files.move(unpacked.state(), comet.databases().state(), ATOMIC_MOVE);
      Directories.sync(comet.databases().directory());
      return new Result(manifest, dumped.lastBlock(), setAside);
    } catch (IOException e) {
      throw new LocalFault("cannot replace the databases in " + comet.databases().directory(), e);
    }
  }

  /** They may be the only copy of the chain's old blocks. */
  private Path setAside() throws IOException {
    Path aside = Files.createTempDirectory(comet.databases().directory(), "replaced-");
    for (Path database : comet.databases().all()) {
      if (Files.exists(database)) {
        Files.move(database, aside.resolve(database.getFileName()), ATOMIC_MOVE);
      }
    }
    if (Files.exists(home.genesisJson())) {
      Files.copy(home.genesisJson(), aside.resolve("genesis.json"));
    }
    // The log is of heights that may now be decided again, and has a numbered file for each part.
    Path log = comet.writeAheadLog().toAbsolutePath();
    for (Path part : Directories.list(requireNonNull(log.getParent()))) {
      if (part.toString().matches(Pattern.quote(log.toString()) + "(\\.\\d+)?")) {
        Files.move(part, aside.resolve(part.getFileName()));
      }
    }
    return aside;
  }

  private Optional<CometRecords> blocksFrom(long height) {
    try {
      return Optional.of(new CometRecords(comet.databases()))
          .filter(records -> records.isConsistent() && records.reaches(height));
    } catch (Damage unusable) {
      return Optional.empty();
    }
  }

  /** The genesis of a home that has never run is only what {@code init} made up. */
  private void requireSameChain(String chainId) {
    if ((comet.hasStarted() || Files.exists(home.kernel()))
        && !HomeFiles.isLost(home.genesisJson())) {
      String own = GenesisDocument.read(home.genesisJson()).chainId();
      if (!own.equals(chainId) && !holdsStateOf(chainId)) {
        throw new BadInput(
            "the dump is of the chain %s, and this home has run %s; restore it into a new home"
                .formatted(chainId, own));
      }
    }
  }

  /** A restore that was interrupted has put the state in place, and not yet the genesis. */
  private boolean holdsStateOf(String chainId) {
    try (AppStores stores = new AppStores(home)) {
      return stores.chainId().equals(Optional.of(chainId));
    } catch (Damage unreadable) {
      return false;
    }
  }

  private void requireTrusted(Manifest manifest, CometRecords blocks) {
    List<Hash> expected =
        Stream.concat(blocks.appHashAfter(manifest.height()).stream(), Stream.ofNullable(trusted))
            .toList();
    if (expected.isEmpty()) {
      throw new BadInput(
          "CometBFT has no hash for height %s; give --app-hash, from the header of block %s"
              .formatted(manifest.height(), manifest.height() + 1));
    }
    for (Hash appHash : expected) {
      if (!appHash.equals(manifest.appHash())) {
        throw new BadInput(
            "the snapshot has the app hash %s, not %s"
                .formatted(Text.hex(manifest.appHash()), Text.hex(appHash)));
      }
    }
  }
}
