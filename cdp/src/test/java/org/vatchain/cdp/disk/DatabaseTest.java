package org.vatchain.cdp.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.LocalFault;

class DatabaseTest {
  private static final List<String> TABLES = List.of("CREATE TABLE notes (text TEXT)");
  private static final List<String> ADD_AUTHOR =
      List.of("ALTER TABLE notes ADD COLUMN author TEXT");
  private static final Database.Schema FIRST = new Database.Schema(4, TABLES);
  private static final Database.Schema SECOND = new Database.Schema(4, TABLES, List.of(ADD_AUTHOR));

  @TempDir Path directory;

  @BeforeEach
  void writeTheFirstFormat() {
    try (Database database = open(FIRST)) {
      database.transact(() -> database.update("INSERT INTO notes VALUES ('kept')"));
    }
  }

  @Test
  void aWriterMigratesAndTheEarlierReleaseThenRefuses() {
    try (Database database = open(SECOND)) {
      assertThat(
              database.all("SELECT text FROM notes WHERE author IS NULL", row -> row.getString(1)))
          .containsExactly("kept");
    }
    assertThatThrownBy(() -> open(FIRST))
        .hasMessageEndingWith("has format 5, and this vatd reads format 4");
  }

  @Test
  void aReaderChangesNothing() {
    Database.openReader(Disk.DURABLE, file(), SECOND).close();
    assertHoldsTheFirstFormat();
  }

  @Test
  void aMigrationThatFailsMidwayLeavesTheFileAsItWas() {
    Database.Schema broken =
        new Database.Schema(4, TABLES, List.of(ADD_AUTHOR, List.of("DROP TABLE absent")));
    assertThatThrownBy(() -> open(broken)).isInstanceOf(LocalFault.class);
    assertHoldsTheFirstFormat();
  }

  private void assertHoldsTheFirstFormat() {
    try (Database database = open(FIRST)) {
      assertThat(database.all("SELECT * FROM notes", row -> row.getMetaData().getColumnCount()))
          .containsExactly(1);
    }
  }

  private Database open(Database.Schema schema) {
    return Database.open(Disk.DURABLE, file(), schema);
  }

  private Path file() {
    return directory.resolve("notes.sqlite");
  }
}
