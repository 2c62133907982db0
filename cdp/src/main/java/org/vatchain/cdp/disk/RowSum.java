package org.vatchain.cdp.disk;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.zip.CRC32C;
import org.sqlite.Function;
import org.vatchain.cdp.Bytes;

/**
 * The CRC-32C of a row's key and value, which is stored beside them and checked when they are read.
 * It is local, and no hash covers it. A row from before there were sums has none.
 */
public final class RowSum {
  private RowSum() {}

  public static int of(Bytes key, Bytes value) {
    CRC32C sum = new CRC32C();
    sum.update(key.array());
    sum.update(value.array());
    // With the length, moving the boundary between the two changes the sum.
    return (int) sum.getValue() ^ key.size();
  }

  /** Whether a key and its value match the sum in a column of their row. */
  public static boolean holds(Bytes key, Bytes value, ResultSet row, int sumColumn)
      throws SQLException {
    int sum = row.getInt(sumColumn);
    return sum == of(key, value) || row.wasNull();
  }

  /** Offers migrations the SQL function {@code row_sum(key, value)}. */
  static void register(Connection connection) throws SQLException {
    Function.create(
        connection,
        "row_sum",
        new Function() {
          @Override
          protected void xFunc() throws SQLException {
            result(of(blob(0), blob(1)));
          }

          private Bytes blob(int argument) throws SQLException {
            return Bytes.wrap(requireNonNullElse(value_blob(argument), Bytes.EMPTY.array()));
          }
        },
        2,
        Function.FLAG_DETERMINISTIC);
  }
}
