package org.vatchain.cosmos.store;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.RowSum;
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
  /** The format that gave each row a {@link RowSum}. */
  private static final int SUMS = 2;

  static final Database.Schema SCHEMA =
      new Database.Schema(
          1,
          List.of(
              "CREATE TABLE live (key BLOB PRIMARY KEY, since INTEGER, value BLOB) STRICT",
              "CREATE TABLE past (key BLOB, until INTEGER, since INTEGER, value BLOB) STRICT",
              "CREATE INDEX past_by_key ON past (key, until, since)",
              "CREATE INDEX past_by_age ON past (until)",
              "CREATE TABLE heights (oldest INTEGER, latest INTEGER, peak INTEGER) STRICT",
              "INSERT INTO heights VALUES (0, 0, 0)"),
          List.of(
              List.of(
                  "ALTER TABLE live ADD COLUMN sum INTEGER",
                  "ALTER TABLE past ADD COLUMN sum INTEGER",
                  "UPDATE live SET sum = row_sum(key, value)",
                  "UPDATE past SET sum = row_sum(key, value)")));

  /** Listing a key checks its row too, unless that would read more than this. */
  private static final int LISTED_VALUE_BYTES_MAX = 16 << 10;

  private final Database database;
  private final Consumer<Damage> onDamage;
  private final String sum;
  private final String liveValue;
  private final String valueAt;
  private final String liveKeys;
  private final String keysAt;

  Rows(Database database) {
    this(database, damage -> {});
  }

  /** {@code onDamage} hears of what a read then throws. */
  Rows(Database database, Consumer<Damage> onDamage) {
    this.database = database;
    this.onDamage = onDamage;
    sum = database.columnSince(SUMS, "sum");
    String values = "SELECT value, " + sum + " FROM ";
    liveValue = values + "live WHERE key = ?1";
    valueAt =
        liveValue
            + " AND since <= ?2 UNION ALL "
            + values
            + "past INDEXED BY past_by_key"
            + " WHERE key = ?1 AND until > ?2 AND since <= ?2 LIMIT 1";
    String ifSmall = "iif(length(value) > " + LISTED_VALUE_BYTES_MAX + ", NULL, ";
    String keys = "SELECT key, " + ifSmall + "value), " + ifSmall + sum + ") FROM ";
    liveKeys = keys + "live WHERE key >= ?1 AND key < ?2";
    keysAt =
        liveKeys
            + " AND since <= ?4 UNION ALL "
            + keys
            + "past INDEXED BY past_by_key"
            + " WHERE key >= ?1 AND key < ?2 AND since <= ?4 AND until > ?4";
  }

  Heights heights() {
    return requireNonNull(
        database.first(
            "SELECT oldest, latest, peak FROM heights",
            row -> new Heights(row.getLong(1), row.getLong(2), row.getLong(3))));
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    return readValue(liveValue, key, key);
  }

  @Override
  public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
    return readKeys(liveKeys + order(reverse), range.from(), range.to(), limit);
  }

  /** The rows as they were at a retained height. */
  StateView at(long height) {
    return new StateView() {
      @Override
      public @Nullable Bytes get(Bytes key) {
        return readValue(valueAt, key, key, height);
      }

      @Override
      public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
        return readKeys(keysAt + order(reverse), range.from(), range.to(), limit, height);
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
              "INSERT INTO live SELECT key, since, value, sum FROM past"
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

  /** The first rows of earlier heights that do not match their sums. */
  List<String> pastFaults(int limit) {
    List<String> faults = new ArrayList<>();
    database.scan(
        "SELECT key, value, " + sum + ", since FROM past",
        row -> {
          Bytes key = Bytes.wrap(row.getBytes(1));
          if (!RowSum.holds(key, Bytes.wrap(row.getBytes(2)), row, 3)) {
            faults.add(
                "the row %s of height %s does not match its checksum"
                    .formatted(key, row.getLong(4)));
          }
          return faults.size() < limit;
        });
    return faults;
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
        "INSERT INTO past SELECT key, ?2, since, value, sum FROM live WHERE key = ?1 AND since < ?2",
        key,
        height);
    if (value.size() == 0) {
      database.update("DELETE FROM live WHERE key = ?", key);
    } else {
      database.update(
          "INSERT INTO live VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET since = ?2, value = ?3, sum = ?4",
          key,
          height,
          value,
          RowSum.of(key, value));
    }
  }

  private static String order(boolean reverse) {
    return reverse ? " ORDER BY 1 DESC LIMIT ?3" : " ORDER BY 1 LIMIT ?3";
  }

  private @Nullable Bytes readValue(String sql, Bytes key, Object... arguments) {
    try {
      return database.first(sql, row -> database.checked(key, row, 1), arguments);
    } catch (Damage e) {
      onDamage.accept(e);
      throw e;
    }
  }

  private List<Bytes> readKeys(String sql, Object... arguments) {
    try {
      return database.all(sql, this::listedKey, arguments);
    } catch (Damage e) {
      onDamage.accept(e);
      throw e;
    }
  }

  private Bytes listedKey(ResultSet row) throws SQLException {
    Bytes key = Bytes.wrap(row.getBytes(1));
    byte[] value = row.getBytes(2);
    if (value != null) {
      database.checked(key, value, row, 3);
    }
    return key;
  }
}
