package org.vatchain.cdp.store;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Disk;

/** The layout of a CDP's directory. */
final class StoreFiles {
  /** The format that gave each row a {@link RowSum}. */
  static final int SUMS = 3;

  private static final List<String> ADD_SUMS =
      List.of(
          "ALTER TABLE kv ADD COLUMN sum INTEGER",
          "ALTER TABLE journal ADD COLUMN sum INTEGER",
          "ALTER TABLE steps ADD COLUMN head_sum INTEGER",
          "ALTER TABLE steps ADD COLUMN batch_sum INTEGER");

  /** Quick at any size. An old row gets its sum when it is next written. */
  private static final Database.Schema SCHEMA = schema(ADD_SUMS);

  private static final Database.Schema SCHEMA_SUMMING_OLD_ROWS =
      schema(
          ImmutableList.<String>builder()
              .addAll(ADD_SUMS)
              .add(KeyValueTable.FILL_SUMS, Journal.FILL_SUMS, StepLog.FILL_SUMS)
              .build());

  private StoreFiles() {}

  static Database open(Disk disk, Path directory) {
    return Database.open(disk, database(directory), SCHEMA);
  }

  static Database openSummingOldRows(Disk disk, Path directory) {
    return Database.open(disk, database(directory), SCHEMA_SUMMING_OLD_ROWS);
  }

  static Database openReader(Disk disk, Path directory) {
    return Database.openReader(disk, database(directory), SCHEMA);
  }

  /** Each table is described beside the class that uses it. */
  private static Database.Schema schema(List<String> toSums) {
    return new Database.Schema(
        2,
        List.of(KeyValueTable.CREATE, Journal.CREATE, StepLog.CREATE_STEPS, StepLog.CREATE_RETIRED),
        List.of(toSums));
  }

  private static Path database(Path directory) {
    return directory.resolve("state.sqlite");
  }
}
