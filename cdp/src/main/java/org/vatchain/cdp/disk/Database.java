package org.vatchain.cdp.disk;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.LocalFault;

/**
 * One connection to a SQLite file with a versioned schema. It is not thread-safe, and any failure
 * is a {@link LocalFault}. Arguments are numbers, strings, {@link Bytes} or null.
 */
public final class Database implements AutoCloseable {
  /**
   * The tables of a kind of store.
   *
   * @param firstVersion the format that {@code statements} make
   * @param migrations each takes a file one format further. They only add columns and fill them, so
   *     a reader can use a file that still awaits them
   */
  public record Schema(int firstVersion, List<String> statements, List<List<String>> migrations) {
    public Schema(int version, List<String> statements) {
      this(version, statements, List.of());
    }

    int version() {
      return firstVersion + migrations.size();
    }
  }

  /** Reads the current row of a result. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private enum Access {
    READ,
    CREATE,
    MIGRATE
  }

  /** A statement keeps its arguments until its next use, unless one is larger than this. */
  private static final int KEPT_ARGUMENT_BYTES_MAX = 64 << 10;

  private final Disk disk;
  private final Path file;
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  private int version;

  private Database(Disk disk, Path file, Connection connection) {
    this.disk = disk;
    this.file = file;
    this.connection = connection;
  }

  /** Opens the file for writing. It creates one that is new, and migrates one that is old. */
  public static Database open(Disk disk, Path file, Schema schema) {
    return open(disk, file, schema, Access.MIGRATE);
  }

  /**
   * Opens the file of a stopped node, to read it. One that is old stays as its release can open it,
   * and unlike {@link #openReader} this leaves no log beside it.
   */
  public static Database openUnmigrated(Disk disk, Path file, Schema schema) {
    return open(disk, file, schema, Access.CREATE);
  }

  /** Opens an existing file for reading, beside its writer. */
  public static Database openReader(Disk disk, Path file, Schema schema) {
    return open(disk, file, schema, Access.READ);
  }

  /** Whether the file is missing, or has never been given its tables. */
  public static boolean isBlank(Path file) {
    if (file.toFile().length() == 0) {
      return true;
    }
    try (Database database = new Database(Disk.DURABLE, file, Disk.DURABLE.openReader(file))) {
      return database.storedVersion() == 0;
    } catch (SQLException e) {
      throw fault("cannot open ", file, e);
    }
  }

  /** A column for a query to select, or {@code NULL} if the file awaits the format that adds it. */
  public String columnSince(int format, String column) {
    return version >= format ? column : "NULL";
  }

  /** The value in a column of a row, once it and its key match the {@link RowSum} in the next. */
  @CanIgnoreReturnValue
  public Bytes checked(Bytes key, ResultSet row, int column) throws SQLException {
    return checked(key, row.getBytes(column), row, column + 1);
  }

  /** The same, for a value that has been read already. */
  @CanIgnoreReturnValue
  public Bytes checked(Bytes key, byte @Nullable [] value, ResultSet row, int sumColumn)
      throws SQLException {
    if (value == null || !RowSum.holds(key, Bytes.wrap(value), row, sumColumn)) {
      throw new Damage(file, "the row " + key + " does not match its checksum");
    }
    return Bytes.wrap(value);
  }

  /** Runs {@code writes} as one transaction, and commits it durably. */
  public void transact(Runnable writes) {
    update("BEGIN IMMEDIATE");
    writes.run();
    try {
      disk.commit(file, connection);
    } catch (SQLException e) {
      throw new LocalFault("cannot commit " + file, e);
    }
  }

  /** Writes each page once, and not twice. Only for a file that is thrown away after a crash. */
  public void dropJournal() {
    first("PRAGMA journal_mode = OFF", row -> row.getString(1));
  }

  /** Makes every later read see the file as it is now, until this connection is closed. */
  public void freezeView() {
    update("BEGIN");
    first("SELECT count(*) FROM sqlite_schema", row -> row.getLong(1));
  }

  public void update(String sql, @Nullable Object... arguments) {
    try {
      PreparedStatement statement = bind(sql, arguments);
      statement.executeUpdate();
      for (Object argument : arguments) {
        if (argument instanceof Bytes blob && blob.size() > KEPT_ARGUMENT_BYTES_MAX) {
          // Each open vat would otherwise hold on to its last large row.
          statements.remove(sql);
          statement.close();
          break;
        }
      }
    } catch (SQLException e) {
      throw fault("cannot write ", file, e);
    }
  }

  @CanIgnoreReturnValue
  public <T> @Nullable T first(String sql, RowReader<T> reader, @Nullable Object... arguments) {
    try (ResultSet rows = bind(sql, arguments).executeQuery()) {
      return rows.next() ? reader.read(rows) : null;
    } catch (SQLException e) {
      throw fault("cannot read ", file, e);
    }
  }

  public <T> List<T> all(String sql, RowReader<T> reader, @Nullable Object... arguments) {
    List<T> found = new ArrayList<>();
    scan(sql, row -> found.add(reader.read(row)), arguments);
    return found;
  }

  /** Visits rows one by one, for as long as {@code visitor} answers true. */
  public void scan(String sql, RowReader<Boolean> visitor, @Nullable Object... arguments) {
    try (ResultSet rows = bind(sql, arguments).executeQuery()) {
      boolean wanted = true;
      while (wanted && rows.next()) {
        wanted = visitor.read(rows);
      }
    } catch (SQLException e) {
      throw fault("cannot read ", file, e);
    }
  }

  /** Closes the connection, and abandons an open transaction. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new LocalFault("cannot close " + file, e);
    }
  }

  @Override
  public String toString() {
    return file.toString();
  }

  private static Database open(Disk disk, Path file, Schema schema, Access access) {
    try {
      Connection connection = access == Access.READ ? disk.openReader(file) : disk.open(file);
      return new Database(disk, file, connection).prepare(schema, access);
    } catch (SQLException e) {
      throw fault("cannot open ", file, e);
    }
  }

  private static LocalFault fault(String failed, Path file, SQLException cause) {
    int code = cause.getErrorCode();
    return code == SQLiteErrorCode.SQLITE_CORRUPT.code || code == SQLiteErrorCode.SQLITE_NOTADB.code
        ? new Damage(file, cause)
        : new LocalFault(failed + file, cause);
  }

  private Database prepare(Schema schema, Access access) throws SQLException {
    try {
      version = storedVersion();
      boolean creates = access != Access.READ && version == 0;
      if (!creates && (version < schema.firstVersion() || version > schema.version())) {
        throw new LocalFault(
            file + " has format " + version + ", and this vatd reads format " + schema.version());
      } else if (creates || (access == Access.MIGRATE && version < schema.version())) {
        RowSum.register(connection);
        transact(
            () -> {
              if (creates) {
                schema.statements().forEach(this::update);
              }
              schema.migrations().stream()
                  .skip(creates ? 0 : version - schema.firstVersion())
                  .flatMap(List::stream)
                  .forEach(this::update);
              update("PRAGMA user_version = " + schema.version());
            });
        version = schema.version();
      }
      return this;
    } catch (SQLException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private int storedVersion() {
    return requireNonNull(first("PRAGMA user_version", row -> row.getInt(1)));
  }

  private PreparedStatement bind(String sql, @Nullable Object[] arguments) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(i + 1, arguments[i] instanceof Bytes blob ? blob.array() : arguments[i]);
    }
    return statement;
  }
}
