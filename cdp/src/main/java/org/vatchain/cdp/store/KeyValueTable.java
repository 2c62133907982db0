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
import org.vatchain.cdp.disk.Database;

/** The keys and values as of the last commit, behind a bounded cache. */
final class KeyValueTable {
  static final String CREATE = "CREATE TABLE kv (key BLOB PRIMARY KEY, value BLOB NOT NULL)";

  private static final int ROWS_PER_STATEMENT = 64;
  private static final String PUT = put(1);
  private static final String PUT_MANY = put(ROWS_PER_STATEMENT);
  private static final String DELETE = "DELETE FROM kv WHERE key = ?";

  private static final int CACHE_BYTES_MAX = 4 << 20;
  private static final int CACHED_VALUE_BYTES_MAX = 16 << 10;
  private static final int CACHE_ENTRY_OVERHEAD_BYTES = 128;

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
        "SELECT key, iif(length(value) > ?, NULL, value) FROM kv",
        row -> {
          byte[] value = row.getBytes(2);
          remember(
              Bytes.wrap(row.getBytes(1)),
              value == null ? Cached.LARGE : new Cached(Bytes.wrap(value), false));
          return complete;
        },
        CACHED_VALUE_BYTES_MAX);
  }

  @Nullable Bytes get(Bytes key) {
    Cached cached = cache.getOrDefault(key, complete ? Cached.ABSENT : Cached.LARGE);
    if (!cached.large) {
      return cached.value;
    }
    Bytes value =
        database.first("SELECT value FROM kv WHERE key = ?", KeyValueTable::firstColumn, key);
    remember(key, describe(value));
    return value;
  }

  /** The first key after {@code key} that {@code wanted} accepts. */
  @Nullable Bytes keyAfter(Bytes key, Predicate<Bytes> wanted) {
    List<Bytes> found = new ArrayList<>(1);
    database.scan(
        "SELECT key FROM kv WHERE key > ? ORDER BY key",
        row -> {
          Bytes next = firstColumn(row);
          return !(wanted.test(next) && found.add(next));
        },
        key);
    return Iterables.getFirst(found, null);
  }

  /** Must be called inside a transaction. */
  void write(Change change) {
    if (change.value() == null) {
      database.update(DELETE, change.key());
    } else {
      database.update(PUT, change.key(), change.value());
    }
    remember(change.key(), describe(change.value()));
  }

  /**
   * Writes many changes to a table that is not open, inside a transaction. A statement for each
   * would cost more than the writing does.
   */
  static void writeAll(Database database, List<Change> changes) {
    List<Bytes> pairs = new ArrayList<>();
    for (Change change : changes) {
      if (change.value() == null) {
        putAll(database, pairs);
        database.update(DELETE, change.key());
      } else {
        pairs.add(change.key());
        pairs.add(change.value());
      }
    }
    putAll(database, pairs);
  }

  /** Writes keys and values, which alternate in the list, and empties it. */
  private static void putAll(Database database, List<Bytes> pairs) {
    for (List<Bytes> group : Lists.partition(pairs, 2 * ROWS_PER_STATEMENT)) {
      if (group.size() == 2 * ROWS_PER_STATEMENT) {
        database.update(PUT_MANY, group.toArray());
      } else {
        Lists.partition(group, 2).forEach(pair -> database.update(PUT, pair.toArray()));
      }
    }
    pairs.clear();
  }

  private static String put(int rows) {
    return "INSERT INTO kv VALUES "
        + String.join(", ", Collections.nCopies(rows, "(?, ?)"))
        + " ON CONFLICT DO UPDATE SET value = excluded.value";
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
