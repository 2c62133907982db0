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
import org.vatchain.cdp.Bytes;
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
   * @param migrations each takes a file one format further. They only add, and rewrite no row, so
   *     they are quick at any size, and a reader can use a file that still awaits them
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

  private final Disk disk;
  private final Path file;
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  private Database(Disk disk, Path file, Connection connection) {
    this.disk = disk;
    this.file = file;
    this.connection = connection;
  }

  /** Opens the file for writing. It creates one that is new, and migrates one that is old. */
  public static Database open(Disk disk, Path file, Schema schema) {
    try {
      return new Database(disk, file, disk.open(file)).prepare(schema, true);
    } catch (SQLException e) {
      throw new LocalFault("cannot open " + file, e);
    }
  }

  /** Opens an existing file for reading, beside its writer. */
  public static Database openReader(Disk disk, Path file, Schema schema) {
    try {
      return new Database(disk, file, disk.openReader(file)).prepare(schema, false);
    } catch (SQLException e) {
      throw new LocalFault("cannot open " + file, e);
    }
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
      bind(sql, arguments).executeUpdate();
    } catch (SQLException e) {
      throw new LocalFault("cannot write " + file, e);
    }
  }

  @CanIgnoreReturnValue
  public <T> @Nullable T first(String sql, RowReader<T> reader, @Nullable Object... arguments) {
    try (ResultSet rows = bind(sql, arguments).executeQuery()) {
      return rows.next() ? reader.read(rows) : null;
    } catch (SQLException e) {
      throw new LocalFault("cannot read " + file, e);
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
      throw new LocalFault("cannot read " + file, e);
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

  private Database prepare(Schema schema, boolean writes) {
    try {
      int version = requireNonNull(first("PRAGMA user_version", row -> row.getInt(1)));
      boolean creates = writes && version == 0;
      if (!creates && (version < schema.firstVersion() || version > schema.version())) {
        throw new LocalFault(
            file + " has format " + version + ", and this vatd reads format " + schema.version());
      } else if (writes && version < schema.version()) {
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
      }
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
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
