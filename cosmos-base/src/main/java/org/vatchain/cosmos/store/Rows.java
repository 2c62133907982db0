package org.vatchain.cosmos.store;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.store.StoreCheck;

/**
 * Keys and values at every retained height, in SQLite. The stores' entries, their trees' pages and
 * their roots are all rows, so one mechanism versions, prunes and rolls back the three.
 *
 * <p>{@code live} is the latest height, so consensus never pays for history. A row that is replaced
 * or removed moves to {@code past}, and holds there for heights from {@code since} and below {@code
 * until}. Only the stores' entries are hashed.
 */
final class Rows implements StateView, AutoCloseable {
  static final Database.Schema SCHEMA =
      new Database.Schema(
          1,
          List.of(
              "CREATE TABLE live (key BLOB PRIMARY KEY, since INTEGER, value BLOB) STRICT",
              "CREATE TABLE past (key BLOB, until INTEGER, since INTEGER, value BLOB) STRICT",
              "CREATE INDEX past_by_key ON past (key, until, since)",
              "CREATE INDEX past_by_age ON past (until)",
              "CREATE TABLE heights (oldest INTEGER, latest INTEGER, peak INTEGER) STRICT",
              "INSERT INTO heights VALUES (0, 0, 0)"));

  private static final String LIVE_KEYS = "SELECT key FROM live WHERE key >= ?1 AND key < ?2";
  private static final String KEYS_AT =
      LIVE_KEYS
          + " AND since <= ?4 UNION ALL SELECT key FROM past INDEXED BY past_by_key"
          + " WHERE key >= ?1 AND key < ?2 AND since <= ?4 AND until > ?4";
  private static final String VALUE_AT =
      "SELECT value FROM live WHERE key = ?1 AND since <= ?2 UNION ALL"
          + " SELECT value FROM past INDEXED BY past_by_key"
          + " WHERE key = ?1 AND until > ?2 AND since <= ?2 LIMIT 1";

  private final Database database;

  Rows(Database database) {
    this.database = database;
  }

  Heights heights() {
    return requireNonNull(
        database.first(
            "SELECT oldest, latest, peak FROM heights",
            row -> new Heights(row.getLong(1), row.getLong(2), row.getLong(3))));
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    return database.first("SELECT value FROM live WHERE key = ?", Rows::blob, key);
  }

  @Override
  public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
    return database.all(LIVE_KEYS + order(reverse), Rows::blob, range.from(), range.to(), limit);
  }

  /** The rows as they were at a retained height. */
  StateView at(long height) {
    return new StateView() {
      @Override
      public @Nullable Bytes get(Bytes key) {
        return database.first(VALUE_AT, Rows::blob, key, height);
      }

      @Override
      public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
        return database.all(
            KEYS_AT + order(reverse), Rows::blob, range.from(), range.to(), limit, height);
      }
    };
  }

  /** Durably makes the changes, in which an empty value removes, and drops what is too old. */
  void commit(Map<Bytes, Bytes> changes, Heights heights) {
    database.transact(
        () -> {
          changes.forEach((key, value) -> write(key, value, heights.latest()));
          database.update("DELETE FROM past WHERE until <= ?", heights.oldest());
          database.update(
              "UPDATE heights SET oldest = ?, latest = ?, peak = ?",
              heights.oldest(),
              heights.latest(),
              heights.peak());
        });
  }

  void rollBack(long height) {
    database.transact(
        () -> {
          database.update("DELETE FROM live WHERE since > ?", height);
          database.update(
              "INSERT INTO live SELECT key, since, value FROM past"
                  + " WHERE since <= ?1 AND until > ?1",
              height);
          database.update("DELETE FROM past WHERE until > ?", height);
          database.update("UPDATE heights SET latest = ?", height);
        });
  }

  /** What SQLite finds wrong with its file. */
  List<String> integrityFaults() {
    return StoreCheck.integrityFaults(database);
  }

  long liveCount() {
    return requireNonNull(database.first("SELECT count(*) FROM live", row -> row.getLong(1)));
  }

  /** Until {@link #thaw}, reads see the file as it is now. */
  void freeze() {
    database.freezeView();
  }

  void thaw() {
    database.update("COMMIT");
  }

  @Override
  public void close() {
    database.close();
  }

  private void write(Bytes key, Bytes value, long height) {
    database.update(
        "INSERT INTO past SELECT key, ?2, since, value FROM live WHERE key = ?1 AND since < ?2",
        key,
        height);
    if (value.size() == 0) {
      database.update("DELETE FROM live WHERE key = ?", key);
    } else {
      database.update(
          "INSERT INTO live VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET since = ?2, value = ?3",
          key,
          height,
          value);
    }
  }

  private static String order(boolean reverse) {
    return reverse ? " ORDER BY 1 DESC LIMIT ?3" : " ORDER BY 1 LIMIT ?3";
  }

  private static Bytes blob(ResultSet row) throws SQLException {
    return Bytes.wrap(row.getBytes(1));
  }
}
