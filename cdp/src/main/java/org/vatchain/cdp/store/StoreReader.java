package org.vatchain.cdp.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Disk;

/**
 * A CDP's committed state as it was when this was opened. It takes no lock and writes nothing, so
 * the CDP may be running. For one thread at a time.
 */
public final class StoreReader implements KeyValues, AutoCloseable {
  /** Entries of one track that follow the first {@code skipped}. */
  private record Run(long skipped, List<Bytes> entries) {
    boolean holds(long entry) {
      return entry > skipped && entry <= skipped + entries.size();
    }
  }

  private final Path directory;
  private final Database database;
  private final StepLog stepLog;
  private final Journal journal;

  /** Entries are read in sequence, so one expanded segment for each track serves many reads. */
  private final Map<Integer, Run> lastRead = new HashMap<>();

  private StoreReader(Path directory, Database database) {
    this.directory = directory;
    this.database = database;
    stepLog = new StepLog(database);
    journal = new Journal(database);
  }

  public static StoreReader open(Path directory) {
    Database database = StoreFiles.openReader(Disk.DURABLE, directory);
    database.freezeView();
    return new StoreReader(directory, database);
  }

  /** The state after the last committed step, which is the one that the keys and values show. */
  public Head latest() {
    return stepLog.latest();
  }

  /** The state after a step, unless that is unknown or long retired. */
  public @Nullable Head headAt(long step) {
    return stepLog.headAt(step);
  }

  public @Nullable SavedStep saved(long step) {
    return stepLog.find(step);
  }

  /** An entry of a track, by its number from 1, unless a checkpoint has replaced it. */
  public @Nullable Bytes entry(int track, long number) {
    Run run = lastRead.get(track);
    if (run == null || !run.holds(number)) {
      if (!journal.holds(track, number)) {
        return null;
      }
      run = new Run(number - 1, journal.readAfter(track, number - 1));
      lastRead.put(track, run);
    }
    return run.entries.get((int) (number - 1 - run.skipped));
  }

  /** The entries that a track gained between two heads, unless any of them is gone. */
  public @Nullable List<Bytes> entriesBetween(int track, Head before, Head after) {
    List<Bytes> entries = new ArrayList<>();
    long last = after.track(track).end().entries();
    for (long number = before.track(track).end().entries() + 1; number <= last; number++) {
      Bytes entry = entry(track, number);
      if (entry == null) {
        return null;
      }
      entries.add(entry);
    }
    return entries;
  }

  /** The changes to the keys and values between two heads, unless a base has replaced them. */
  public @Nullable List<Change> changesBetween(Head before, Head after) {
    List<Bytes> deltas = entriesBetween(Head.DELTAS, before, after);
    return deltas == null
        ? null
        : deltas.stream().flatMap(delta -> Change.decodeAll(delta).stream()).toList();
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    return database.first(
        "SELECT value, " + sumColumn() + " FROM kv WHERE key = ?",
        row -> database.checked(key, row, 1),
        key);
  }

  @Override
  public @Nullable Bytes keyAfter(Bytes key) {
    return database.first(
        "SELECT key FROM kv WHERE key > ? ORDER BY key LIMIT 1", StoreReader::blob, key);
  }

  @Override
  public void set(Bytes key, @Nullable Bytes value) {
    throw new UnsupportedOperationException(directory + " is open for reading only");
  }

  @Override
  public void close() {
    database.close();
  }

  Database database() {
    return database;
  }

  String sumColumn() {
    return database.columnSince(StoreFiles.SUMS, "sum");
  }

  /** Reads every row of the step log, which checks its sums. */
  void readSavedSteps() {
    stepLog.readAll();
  }

  /** Reading it to its end checks its hash. */
  InputStream checkpoint(int index, Track track) throws IOException {
    return new CheckpointFiles(Disk.DURABLE, directory).read(index, track);
  }

  /** Reading them to their end checks their running hash. */
  Iterator<Bytes> entries(int index, Track track) {
    return entries(index, track.start(), track.end());
  }

  Iterator<Bytes> entries(int index, Mark start, Mark end) {
    return new JournalReader(skipped -> journal.readAfter(index, skipped), start, end);
  }

  private static Bytes blob(ResultSet row) throws SQLException {
    return Bytes.wrap(row.getBytes(1));
  }
}
