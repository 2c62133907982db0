package org.vatchain.sync;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;

/**
 * Where a restore builds the entries that are to replace those of a live directory. After a crash
 * at any point, {@link #recover} leaves either all the old entries or all the new ones. The caller
 * has sole use of the live directory.
 */
public final class Staging {
  private static final int CACHE_KIBIBYTES = 16 << 10;

  private final Path live;
  private final Path building;
  private final Path verified;
  private final Set<Path> databases = ConcurrentHashMap.newKeySet();

  public Staging(Path live) {
    this.live = live;
    building = live.resolve("restoring");
    verified = live.resolve("restored");
  }

  public Path directory() {
    return building;
  }

  /** Writes each page once and never syncs, since a crash discards it all anyway. */
  public Disk disk() {
    return new Disk() {
      @Override
      public Connection open(Path file) throws SQLException {
        databases.add(file);
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.OFF);
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setCacheSize(-CACHE_KIBIBYTES);
        config.setGetGeneratedKeys(false);
        return config.createConnection("jdbc:sqlite:" + file.toUri());
      }
    };
  }

  /** Makes what was built durable. A crash after this returns no longer undoes the restore. */
  public void seal() {
    try (Stream<Path> files = Files.walk(building)) {
      files.forEach(Directories::sync);
      // This gives each the journal mode of a live one, which cannot change beside a reader.
      for (Path database : databases) {
        Disk.DURABLE.open(database).close();
      }
      Files.move(building, verified, ATOMIC_MOVE);
    } catch (IOException | SQLException e) {
      throw new LocalFault("cannot finish " + building, e);
    }
    Directories.sync(live);
  }

  /** Discards a restore that was not sealed, and moves one that was into place. */
  public void recover() {
    Directories.delete(building);
    for (Path entry : Directories.list(verified)) {
      Path target = live.resolve(entry.getFileName());
      Directories.delete(target);
      try {
        Files.move(entry, target, ATOMIC_MOVE);
      } catch (IOException e) {
        throw new LocalFault("cannot move " + entry + " into place", e);
      }
      Directories.sync(live);
    }
    Directories.delete(verified);
  }
}
