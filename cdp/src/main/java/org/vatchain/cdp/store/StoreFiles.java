package org.vatchain.cdp.store;

import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Disk;

/** The layout of a CDP's directory. */
final class StoreFiles {
  /** Each table is described beside the class that uses it. */
  private static final Database.Schema SCHEMA =
      new Database.Schema(
          2,
          List.of(
              KeyValueTable.CREATE, Journal.CREATE, StepLog.CREATE_STEPS, StepLog.CREATE_RETIRED));

  private StoreFiles() {}

  static Database open(Disk disk, Path directory) {
    return Database.open(disk, database(directory), SCHEMA);
  }

  static Database openReader(Disk disk, Path directory) {
    return Database.openReader(disk, database(directory), SCHEMA);
  }

  private static Path database(Path directory) {
    return directory.resolve("state.sqlite");
  }
}
