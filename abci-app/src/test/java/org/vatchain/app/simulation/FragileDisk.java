package org.vatchain.app.simulation;

import com.google.common.collect.MapMaker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;

/**
 * The real files of one home, with a record of what has been synced. It can fail before or after
 * any commit or sync, and a loss of power then takes back what was not durable.
 */
final class FragileDisk implements Disk {
  private static final int SYNCHRONOUS_FULL = 2;

  /** A database and its write-ahead log, as of its last synced commit. */
  private record Image(Bytes database, Bytes log) {}

  private final Random random;
  private final Path home;
  private final Map<Connection, Boolean> syncsCommits = new MapMaker().weakKeys().makeMap();
  private final Map<Path, Image> lastSynced = new TreeMap<>();

  /** Files by identity, since a checkpoint is renamed after it is synced. */
  private final Set<Object> syncedContents = new HashSet<>();

  private final Set<Path> syncedNames = new HashSet<>();

  private int pointsLeft = Integer.MAX_VALUE;
  private @Nullable Path unfaithful;

  /** Takes all that the home holds so far for durable. */
  FragileDisk(Random random, Path home) {
    this.random = random;
    this.home = home;
    markAllSynced();
  }

  /** Fails at a later point. Each commit and each sync has one before it and one after. */
  void failAfter(int points) {
    pointsLeft = points;
  }

  /** From now until the power fails, one of the databases acknowledges syncs and makes none. */
  void betrayOneStore() {
    List<Path> databases = files(".sqlite");
    unfaithful = databases.get(random.nextInt(databases.size()));
  }

  boolean hasFailed() {
    return pointsLeft < 0;
  }

  /** The process is gone, but the machine still has all that it wrote. */
  void outliveProcess() {
    pointsLeft = Integer.MAX_VALUE;
  }

  /** The stores must be closed. */
  void losePower() throws IOException {
    for (Map.Entry<Path, Image> store : lastSynced.entrySet()) {
      if (Files.exists(store.getKey())) {
        Files.write(store.getKey(), store.getValue().database.array());
        Files.write(logOf(store.getKey()), store.getValue().log.array());
      }
    }
    for (Path file : looseFiles()) {
      if (!syncedNames.contains(file) && random.nextBoolean()) {
        Files.delete(file);
      } else if (!syncedContents.contains(identity(file))) {
        byte[] content = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(content, (int) (content.length * random.nextDouble())));
      }
    }
    lastSynced.clear();
    unfaithful = null;
    markAllSynced();
    outliveProcess();
  }

  /** The real settings decide what counts as synced. No sync need then really be waited for. */
  @Override
  public Connection open(Path file) throws SQLException {
    Connection connection = Disk.DURABLE.open(file);
    try (Statement statement = connection.createStatement()) {
      try (ResultSet level = statement.executeQuery("PRAGMA synchronous")) {
        syncsCommits.put(connection, level.getInt(1) >= SYNCHRONOUS_FULL);
      }
      statement.execute("PRAGMA synchronous = OFF");
    }
    return connection;
  }

  @Override
  public void commit(Path file, Connection connection) throws SQLException {
    pass();
    if (syncsCommits.get(connection) && !file.equals(unfaithful)) {
      lastSynced.remove(file);
    } else {
      lastSynced.computeIfAbsent(file, unused -> new Image(read(file), read(logOf(file))));
    }
    Disk.DURABLE.commit(file, connection);
    pass();
  }

  @Override
  public void sync(Path path) {
    pass();
    if (Files.isDirectory(path)) {
      syncedNames.addAll(Directories.list(path));
    } else {
      syncedContents.add(identity(path));
    }
    pass();
  }

  private void pass() {
    if (--pointsLeft < 0) {
      throw new LocalFault("the machine has stopped");
    }
  }

  private void markAllSynced() {
    for (Path file : looseFiles()) {
      syncedNames.add(file);
      syncedContents.add(identity(file));
    }
  }

  /** Checkpoints, and the heaps of evicted vats. */
  private List<Path> looseFiles() {
    return files(".zst", ".cache");
  }

  private List<Path> files(String... suffixes) {
    try (Stream<Path> all = Files.walk(Directories.create(home))) {
      return all.filter(file -> Stream.of(suffixes).anyMatch(file.toString()::endsWith))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path logOf(Path database) {
    return Path.of(database + "-wal");
  }

  private static Bytes read(Path file) {
    try {
      return Files.exists(file) ? Bytes.wrap(Files.readAllBytes(file)) : Bytes.EMPTY;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With its time, because a file system soon uses an inode again. */
  private static Object identity(Path file) {
    try {
      return Files.readAttributes(file, "fileKey,lastModifiedTime");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
