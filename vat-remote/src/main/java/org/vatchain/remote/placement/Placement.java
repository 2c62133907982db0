package org.vatchain.remote.placement;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.worker.protocol.VatId;

/**
 * A node's durable record of its workers and of where each vat is. It exists only in a home that
 * has used workers. Another process may read it, and ask for moves, while the node runs.
 * Thread-safe.
 *
 * <p>A vat's row is written after its state is durable at the new place, and before any copy is
 * deleted. So the row is always right, and state that no row points to is litter.
 */
public final class Placement implements AutoCloseable {
  /** Stands for the node's own machine, in place of a worker's id. */
  public static final String LOCAL = "local";

  /**
   * Nothing here is hashed. A vat with no row is on the node's machine until there is a worker for
   * it; one whose row says {@link #LOCAL} stays there. A move with no worker may go to any. The
   * inode is that of this file in the original home: a rename keeps it, and a copy has another.
   */
  private static final Database.Schema SCHEMA =
      new Database.Schema(
          1,
          List.of(
              "CREATE TABLE node (id TEXT NOT NULL, epoch INTEGER NOT NULL, tls TEXT)",
              "CREATE TABLE hosts (id TEXT PRIMARY KEY, address TEXT NOT NULL, listed INTEGER NOT NULL)",
              "CREATE TABLE vats (vat INTEGER PRIMARY KEY, host TEXT NOT NULL)",
              "CREATE INDEX vats_by_host ON vats (host)",
              "CREATE TABLE moves (vat INTEGER PRIMARY KEY, host TEXT)"),
          List.of(
              List.of(
                  "ALTER TABLE node ADD COLUMN inode INTEGER",
                  "CREATE TABLE drained (address TEXT PRIMARY KEY)")));

  /** No file has this number. */
  private static final long NO_INODE = 0;

  /** The node, as its workers know it, with its last epoch and its certificates. */
  public record Node(String id, long epoch, @Nullable Path tls) {}

  /** Only a worker that is listed is given vats. */
  public record Worker(String id, HostAndPort address, boolean listed) {}

  private final Database database;

  private final long inode;

  private Placement(Database database, long inode) {
    this.database = database;
    this.inode = inode;
  }

  /** Whether the kernel in this directory has ever used workers. */
  public static boolean existsIn(Path directory) {
    return Files.exists(file(directory));
  }

  /** The vats of the kernel in this directory that workers keep. */
  public static Set<VatId> remoteVats(Path directory) {
    if (!existsIn(directory)) {
      return Set.of();
    }
    try (Placement placement = open(Disk.DURABLE, directory)) {
      return placement.workers().stream()
          .flatMap(worker -> placement.vatsOn(worker.id()).stream())
          .collect(Collectors.toSet());
    }
  }

  /** Opens the record, or makes it and so gives the node its id. */
  public static Placement open(Disk disk, Path directory) {
    Database database = Database.open(disk, file(Directories.create(directory)), SCHEMA);
    if (database.first("SELECT id FROM node", row -> row.getString(1)) == null) {
      database.transact(
          () ->
              database.update(
                  "INSERT INTO node (id, epoch) VALUES (?, 0)", UUID.randomUUID().toString()));
    }
    return new Placement(database, inodeOf(file(directory)));
  }

  /**
   * Gives a restored kernel, whose vats are all on this machine, the id, epoch and workers of the
   * one that it replaces.
   */
  public static void carryOver(Path from, Disk disk, Path to) {
    try (Placement former = open(Disk.DURABLE, from);
        Placement restored = open(disk, to)) {
      restored.begin(former.node(), former.workers());
      former.drained().forEach(address -> restored.setDrained(address, true));
      if (former.isCopy()) {
        restored.database.transact(
            () -> restored.database.update("UPDATE node SET inode = ?", NO_INODE));
      }
    }
  }

  public synchronized Node node() {
    return requireNonNull(
        database.first(
            "SELECT id, epoch, tls FROM node",
            row -> {
              String tls = row.getString(3);
              return new Node(row.getString(1), row.getLong(2), tls == null ? null : Path.of(tls));
            }));
  }

  public synchronized List<Worker> workers() {
    return database.all(
        "SELECT id, address, listed FROM hosts ORDER BY rowid",
        row ->
            new Worker(
                row.getString(1), HostAndPort.fromString(row.getString(2)), row.getBoolean(3)));
  }

  public synchronized List<VatId> vatsOn(String worker) {
    return database.all(
        "SELECT vat FROM vats WHERE host = ? ORDER BY vat",
        row -> new VatId(row.getInt(1)),
        worker);
  }

  /** The vats that have been asked to move, and have not yet. */
  public synchronized List<VatId> leaving() {
    return database.all("SELECT vat FROM moves ORDER BY vat", row -> new VatId(row.getInt(1)));
  }

  /**
   * Asks the node to move vats to a worker or to {@link #LOCAL}; with none, wherever it sees fit.
   */
  public synchronized void requestMoves(List<VatId> vats, @Nullable String worker) {
    database.transact(() -> vats.forEach(vat -> insertMove(vat, worker)));
  }

  /** Gives a worker no more vats, and asks the node to move those that it has. */
  public synchronized void requestDrain(String worker) {
    database.transact(
        () -> {
          database.update("UPDATE hosts SET listed = 0 WHERE id = ?", worker);
          vatsOn(worker).forEach(vat -> insertMove(vat, null));
        });
  }

  /** The addresses that a start passes over, though its list has them. */
  public synchronized List<HostAndPort> drained() {
    return database.all(
        "SELECT address FROM drained", row -> HostAndPort.fromString(row.getString(1)));
  }

  public synchronized void setDrained(HostAndPort address, boolean drained) {
    String sql =
        drained
            ? "INSERT OR IGNORE INTO drained VALUES (?)"
            : "DELETE FROM drained WHERE address = ?";
    database.transact(() -> database.update(sql, address.toString()));
  }

  /**
   * Makes this home the original, and the latest: its epoch leaps to the time in seconds, which no
   * count of starts since an earlier claim can have reached.
   */
  public synchronized void claim(Instant now) {
    database.transact(
        () ->
            database.update(
                "UPDATE node SET inode = ?, epoch = max(epoch, ?)", inode, now.getEpochSecond()));
  }

  @Override
  public synchronized void close() {
    database.close();
  }

  /** Whether this file was copied since the node last started, or came from another disk. */
  synchronized boolean isCopy() {
    return firstText("SELECT id FROM node WHERE inode != ?", inode).isPresent();
  }

  /** Records a new epoch, which no worker may hear of before, and its workers. */
  synchronized void begin(Node node, Collection<Worker> workers) {
    String tls = node.tls() == null ? null : node.tls().toAbsolutePath().toString();
    database.transact(
        () -> {
          database.update(
              "UPDATE node SET id = ?, epoch = ?, tls = ?, inode = coalesce(inode, ?)",
              node.id(),
              node.epoch(),
              tls,
              inode);
          database.update("DELETE FROM hosts");
          for (Worker worker : workers) {
            database.update(
                "INSERT INTO hosts VALUES (?, ?, ?)",
                worker.id(),
                worker.address().toString(),
                worker.listed() ? 1 : 0);
          }
        });
  }

  synchronized Optional<String> workerOf(VatId vat) {
    return firstText("SELECT host FROM vats WHERE vat = ?", vat.number());
  }

  /** Where a leaving vat was asked to go, if that is still a place for vats. */
  synchronized Optional<String> destinationOf(VatId vat) {
    return firstText(
        "SELECT host FROM moves WHERE vat = ?"
            + " AND (host = ? OR host IN (SELECT id FROM hosts WHERE listed))",
        vat.number(),
        LOCAL);
  }

  /** The listed worker with the fewest vats. */
  synchronized Optional<String> emptiestWorker() {
    return firstText(
        "SELECT id FROM hosts WHERE listed"
            + " ORDER BY (SELECT count(*) FROM vats WHERE host = hosts.id), rowid LIMIT 1");
  }

  /** Says where a vat is now, or with no worker forgets it. Either ends a request to move it. */
  synchronized void record(VatId vat, @Nullable String worker) {
    database.transact(
        () -> {
          database.update("DELETE FROM moves WHERE vat = ?", vat.number());
          database.update("DELETE FROM vats WHERE vat = ?", vat.number());
          if (worker != null) {
            database.update("INSERT INTO vats VALUES (?, ?)", vat.number(), worker);
          }
        });
  }

  /** A request for any place does not replace one for a certain place. */
  private void insertMove(VatId vat, @Nullable String worker) {
    String conflict = worker == null ? "IGNORE" : "REPLACE";
    database.update("INSERT OR " + conflict + " INTO moves VALUES (?, ?)", vat.number(), worker);
  }

  private Optional<String> firstText(String sql, Object... arguments) {
    return Optional.ofNullable(database.first(sql, row -> row.getString(1), arguments));
  }

  private static long inodeOf(Path file) {
    try {
      return (Long) Files.getAttribute(file, "unix:ino");
    } catch (IOException e) {
      throw new LocalFault("cannot read " + file, e);
    }
  }

  private static Path file(Path directory) {
    return directory.resolve("placement.sqlite");
  }
}
