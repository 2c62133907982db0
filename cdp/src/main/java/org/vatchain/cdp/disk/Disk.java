package org.vatchain.cdp.disk;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;

/** How stores reach the disk. A simulator overrides this to crash or lose writes. */
public interface Disk {
  /** The real disk. */
  Disk DURABLE = new Disk() {};

  /** For a state that is thrown away afterwards. It forces nothing to the disk. */
  Disk SCRATCH =
      new Disk() {
        @Override
        public Connection open(Path file) throws SQLException {
          return openWriter(file, SQLiteConfig.SynchronousMode.OFF);
        }

        @Override
        public void sync(Path path) {}
      };

  /** Opens or creates a database for its one writer. */
  default Connection open(Path file) throws SQLException {
    // NORMAL and a checkpoint would skip the sync while a reader is open.
    return openWriter(file, SQLiteConfig.SynchronousMode.FULL);
  }

  /** Opens an existing database beside its writer. */
  default Connection openReader(Path file) throws SQLException {
    SQLiteConfig config = baseConfig();
    config.setReadOnly(true);
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  /** Commits the open transaction, and returns once it would survive a power loss. */
  default void commit(Path file, Connection connection) throws SQLException {
    try (PreparedStatement commit = connection.prepareStatement("COMMIT")) {
      commit.execute();
    }
  }

  /** Forces a file's bytes, or a directory's names, to the disk. */
  default void sync(Path path) {
    Directories.sync(path);
  }

  private static Connection openWriter(Path file, SQLiteConfig.SynchronousMode syncing)
      throws SQLException {
    SQLiteConfig config = baseConfig();
    // Readers, such as an export, then never block the writer.
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(syncing);
    // One large commit must not leave a large log behind.
    config.setJournalSizeLimit(16 << 20);
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  private static SQLiteConfig baseConfig() {
    SQLiteConfig config = new SQLiteConfig();
    config.setGetGeneratedKeys(false);
    config.setBusyTimeout(30_000);
    return config;
  }
}
