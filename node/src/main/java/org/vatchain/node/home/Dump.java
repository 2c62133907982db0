package org.vatchain.node.home;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.vatchain.app.config.Home;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.node.cometbft.CometDatabases;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometRecords;
import org.vatchain.node.leveldb.LevelWriter;
import org.vatchain.sync.SnapshotFile;

/**
 * A snapshot, with all else that a new home needs to go on from it. It is a zip file:
 *
 * <pre>
 * snapshot      as the node keeps it
 * genesis.json
 * blocks        rows of CometBFT's block store, from the snapshot's height to the latest
 * state         rows of its state store
 * </pre>
 *
 * A row is a key and a value, each after its length in 4 bytes, and an empty key ends the rows. A
 * bare snapshot file, which is what a node without those blocks dumps, is taken as a dump too.
 */
public final class Dump implements AutoCloseable {
  private static final int ZIP_MAGIC = 0x504b0304;

  /** Above the results of the largest block. */
  private static final int VALUE_BYTES_MAX = 256 << 20;

  private final Path scratch;
  private final SnapshotFile snapshot;

  private Dump(Path scratch, SnapshotFile snapshot) {
    this.scratch = scratch;
    this.snapshot = snapshot;
  }

  /**
   * Writes over an existing file, durably. The node may be running.
   *
   * @return the last block in it, or none if CometBFT's blocks do not go on from the snapshot
   */
  public static OptionalLong write(CometHome comet, long height, Path file) throws IOException {
    SnapshotFile snapshot = new Snapshots(comet.home()).store().get(height);
    CometRecords records = comet.usesLevelDb() ? new CometRecords(comet.databases()) : null;
    if (records == null
        || records.stateHeight() > records.lastBlock()
        || height > records.lastBlockCopied()
        || !records.reaches(height)) {
      snapshot.copyTo(file);
      return OptionalLong.empty();
    }
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      zip.putNextEntry(new ZipEntry("snapshot"));
      snapshot.writeTo(zip);
      zip.setLevel(Deflater.BEST_SPEED);
      zip.putNextEntry(new ZipEntry("genesis.json"));
      Files.copy(comet.home().genesisJson(), zip);
      writeRows(zip, "blocks", rows -> records.copyBlocks(height, rows));
      writeRows(zip, "state", rows -> records.copyState(height, rows));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    Directories.sync(file);
    return OptionalLong.of(records.lastBlockCopied());
  }

  /** Unpacks a dump into a directory, which is its own until it is closed. */
  public static Dump open(Path file, Home home, Path scratch) {
    Directories.delete(scratch);
    try {
      boolean zipped = isZip(file);
      if (zipped) {
        unpack(file, Directories.create(scratch));
      }
      return new Dump(
          scratch, new Snapshots(home).open(zipped ? scratch.resolve("snapshot") : file));
    } catch (RuntimeException e) {
      Directories.delete(scratch);
      throw e;
    }
  }

  public SnapshotFile snapshot() {
    return snapshot;
  }

  /** None in a bare snapshot. */
  Optional<CometDatabases> databases() {
    return Files.exists(scratch) ? Optional.of(new CometDatabases(scratch)) : Optional.empty();
  }

  /** It exists if the databases do. */
  Path genesisJson() {
    return scratch.resolve("genesis.json");
  }

  @Override
  public void close() {
    Directories.delete(scratch);
  }

  private static boolean isZip(Path file) {
    try (DataInputStream in = new DataInputStream(Files.newInputStream(file))) {
      return in.readInt() == ZIP_MAGIC;
    } catch (IOException unreadable) {
      // Opening it as a snapshot says why.
      return false;
    }
  }

  /** Reading an entry to its end checks its CRC. */
  private static void unpack(Path file, Path scratch) {
    CometDatabases databases = new CometDatabases(scratch);
    try (ZipInputStream zip =
        new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      for (String name : List.of("snapshot", "genesis.json")) {
        Files.copy(entry(zip, name), scratch.resolve(name));
      }
      readRows(entry(zip, "blocks"), databases.blocks());
      readRows(entry(zip, "state"), databases.state());
      zip.closeEntry();
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      String how = e instanceof ZipException ? e.getMessage() : "it is cut short or garbled";
      throw new BadInput(file + " is damaged, or is not a dump: " + how, e);
    } catch (IOException e) {
      throw new LocalFault("cannot unpack " + file + " in " + scratch, e);
    }
  }

  private static ZipInputStream entry(ZipInputStream zip, String name) throws IOException {
    ZipEntry next = zip.getNextEntry();
    if (next == null || !next.getName().equals(name)) {
      throw new ZipException("it lacks the entry " + name);
    }
    return zip;
  }

  private static void writeRows(
      ZipOutputStream zip, String name, Consumer<BiConsumer<Bytes, Bytes>> source)
      throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    DataOutputStream out = new DataOutputStream(zip);
    source.accept(
        (key, value) -> {
          writeField(out, key);
          writeField(out, value);
        });
    writeField(out, Bytes.EMPTY);
  }

  private static void writeField(DataOutputStream out, Bytes field) {
    try {
      out.writeInt(field.size());
      out.write(field.array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void readRows(ZipInputStream zip, Path database) throws IOException {
    DataInputStream in = new DataInputStream(zip);
    try (LevelWriter rows = new LevelWriter(database)) {
      for (Bytes key = readField(in); key.size() > 0; key = readField(in)) {
        rows.put(key, readField(in));
      }
    }
    Directories.list(database).forEach(Directories::sync);
    Directories.sync(database);
  }

  private static Bytes readField(DataInputStream in) throws IOException {
    int size = in.readInt();
    if (size < 0 || size > VALUE_BYTES_MAX) {
      throw new ZipException("it has a row of " + size + " bytes");
    }
    // If this comes short, reading the next length fails.
    return Bytes.wrap(in.readNBytes(size));
  }
}
