package org.vatchain.cdp.store;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.RowSum;

/** The keys and values as of the last commit, behind a bounded cache. */
final class KeyValueTable implements CommittedValues {
  static final String CREATE = "CREATE TABLE kv (key BLOB PRIMARY KEY, value BLOB NOT NULL)";

  static final String FILL_SUMS = "UPDATE kv SET sum = row_sum(key, value)";

  private static final int COLUMNS = 3;
  private static final int ROWS_PER_STATEMENT = 64;
  private static final String PUT = put(1);
  private static final String PUT_MANY = put(ROWS_PER_STATEMENT);
  private static final String DELETE = "DELETE FROM kv WHERE key = ?";

  private static final int CACHE_BYTES_MAX = 4 << 20;
  private static final int CACHED_VALUE_BYTES_MAX = 16 << 10;
  private static final int CACHE_ENTRY_OVERHEAD_BYTES = 128;

  /** Leaves a large value unread, and with it the sum, which lies behind it in the file. */
  private static final String SMALL_ROWS =
      "SELECT key, iif(length(value) > ?1, NULL, value), iif(length(value) > ?1, NULL, sum) FROM kv";

  private static final String SMALL_ROW = SMALL_ROWS + " WHERE key = ?2";

  /** What is known of a key: that it is absent, its value, or only that the value is large. */
  private record Cached(@Nullable Bytes value, boolean large) {
    static final Cached ABSENT = new Cached(null, false);
    static final Cached LARGE = new Cached(null, true);
  }

  private final Database database;
  private final Map<Bytes, Cached> cache = new HashMap<>();
  private long cacheBytes;

  /** Whether the cache knows every key. Most lookups are of new keys, which then cost no query. */
  private boolean complete = true;

  KeyValueTable(Database database) {
    this.database = database;
    database.scan(
        SMALL_ROWS,
        row -> {
          Bytes key = firstColumn(row);
          remember(key, readSmall(key, row));
          return complete;
        },
        CACHED_VALUE_BYTES_MAX);
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    Cached cached = cache.getOrDefault(key, complete ? Cached.ABSENT : Cached.LARGE);
    if (!cached.large) {
      return cached.value;
    }
    Bytes value =
        database.first(
            "SELECT value, sum FROM kv WHERE key = ?", row -> database.checked(key, row, 1), key);
    remember(key, describe(value));
    return value;
  }

  @Override
  public @Nullable Bytes keyAfter(Bytes key, Predicate<Bytes> wanted) {
    List<Bytes> found = new ArrayList<>(1);
    database.scan(
        "SELECT key FROM kv WHERE key > ? ORDER BY key",
        row -> {
          Bytes next = firstColumn(row);
          return !(wanted.test(next) && found.add(next));
        },
        key);
    found.forEach(this::checkListed);
    return Iterables.getFirst(found, null);
  }

  /** Must be called inside a transaction. */
  void write(Change change) {
    if (change.value() == null) {
      database.update(DELETE, change.key());
    } else {
      database.update(PUT, change.key(), change.value(), RowSum.of(change.key(), change.value()));
    }
    remember(change.key(), describe(change.value()));
  }

  /**
   * Writes many changes to a table that is not open, inside a transaction. A statement for each
   * would cost more than the writing does.
   */
  static void writeAll(Database database, List<Change> changes) {
    List<Object> cells = new ArrayList<>();
    for (Change change : changes) {
      if (change.value() == null) {
        putAll(database, cells);
        database.update(DELETE, change.key());
      } else {
        Collections.addAll(
            cells, change.key(), change.value(), RowSum.of(change.key(), change.value()));
      }
    }
    putAll(database, cells);
  }

  /** Writes rows, whose cells follow one another in the list, and empties it. */
  private static void putAll(Database database, List<Object> cells) {
    for (List<Object> group : Lists.partition(cells, COLUMNS * ROWS_PER_STATEMENT)) {
      if (group.size() == COLUMNS * ROWS_PER_STATEMENT) {
        database.update(PUT_MANY, group.toArray());
      } else {
        Lists.partition(group, COLUMNS).forEach(row -> database.update(PUT, row.toArray()));
      }
    }
    cells.clear();
  }

  private static String put(int rows) {
    return "INSERT INTO kv VALUES "
        + String.join(", ", Collections.nCopies(rows, "(?, ?, ?)"))
        + " ON CONFLICT DO UPDATE SET value = excluded.value, sum = excluded.sum";
  }

  /** A key comes from the index, which has no sum. Its value is mostly read next in any case. */
  private void checkListed(Bytes key) {
    if (!cache.containsKey(key)) {
      Cached stored =
          database.first(SMALL_ROW, row -> readSmall(key, row), CACHED_VALUE_BYTES_MAX, key);
      if (stored == null) {
        throw new Damage(database, "its index lists the key " + key + ", which has no row");
      }
      remember(key, stored);
    }
  }

  private Cached readSmall(Bytes key, ResultSet row) throws SQLException {
    byte[] value = row.getBytes(2);
    if (value == null) {
      return Cached.LARGE;
    }
    return new Cached(database.checked(key, value, row, 3), false);
  }

  private void remember(Bytes key, Cached cached) {
    boolean impliedAbsent = complete && cached.equals(Cached.ABSENT);
    Cached former = impliedAbsent ? cache.remove(key) : cache.put(key, cached);
    cacheBytes += (impliedAbsent ? 0 : weigh(key, cached)) - weigh(key, former);
    if (cacheBytes > CACHE_BYTES_MAX) {
      cache.clear();
      cacheBytes = 0;
      complete = false;
    }
  }

  private static Cached describe(@Nullable Bytes value) {
    if (value == null) {
      return Cached.ABSENT;
    }
    return value.size() > CACHED_VALUE_BYTES_MAX ? Cached.LARGE : new Cached(value, false);
  }

  private static int weigh(Bytes key, @Nullable Cached cached) {
    if (cached == null) {
      return 0;
    }
    return CACHE_ENTRY_OVERHEAD_BYTES
        + key.size()
        + (cached.value == null ? 0 : cached.value.size());
  }

  private static Bytes firstColumn(ResultSet row) throws SQLException {
    return Bytes.wrap(row.getBytes(1));
  }
}
