package org.vatchain.node.leveldb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.disk.Directories;

/** {@code HomeIT} reads what Go's LevelDB wrote, and has it read what this package writes. */
class LevelReaderTest {
  @TempDir Path directory;
  private final SortedMap<Bytes, Bytes> written = new TreeMap<>();

  /** Enough for several tables, with most keys written more than once. */
  @BeforeEach
  void write() {
    Random random = new Random(1);
    try (LevelWriter writer = new LevelWriter(directory)) {
      for (int count = 0; count < 2500; count++) {
        byte[] value = new byte[4000];
        random.nextBytes(value);
        Bytes key = Bytes.of("key " + random.nextInt(1000));
        writer.put(key, Bytes.wrap(value));
        written.put(key, Bytes.wrap(value));
      }
    }
  }

  @Test
  void itGivesTheLastValueOfEachKey() {
    LevelReader reader = new LevelReader(directory);
    List<Map.Entry<Bytes, Bytes>> visited = new ArrayList<>();
    reader.forEach((key, value) -> visited.add(Map.entry(key, value)));

    assertThat(visited).isEqualTo(List.copyOf(written.entrySet()));
    written.forEach((key, value) -> assertThat(reader.get(key)).isEqualTo(value));
    assertThat(reader.get(Bytes.of("key 5x"))).isNull();
    assertThat(new LevelReader(directory.resolve("none")).get(Bytes.of("key 5"))).isNull();
  }

  @Test
  void theWriterLeavesNothingInALog() {
    assertThat(Directories.list(directory))
        .filteredOn(file -> file.toString().endsWith(".log"))
        .singleElement()
        .satisfies(log -> assertThat(log).isEmptyFile());
  }

  @Test
  void aLogThatACrashCutShortIsNoDamage() throws IOException {
    Files.write(directory.resolve("999999.log"), new byte[3]);
    assertThat(new LevelReader(directory).get(written.firstKey())).isNotNull();
  }

  @Test
  void aChangedOrLostTableIsDamage() throws IOException {
    Path table =
        Directories.list(directory).stream()
            .filter(file -> file.toString().endsWith(".sst"))
            .findFirst()
            .orElseThrow();
    byte[] bytes = Files.readAllBytes(table);
    bytes[100] ^= 1;
    Files.write(table, bytes);
    assertThatThrownBy(this::readAll).isInstanceOf(Damage.class).hasMessageContaining("checksum");

    Files.delete(table);
    assertThatThrownBy(this::readAll).hasMessageEndingWith(" is missing");
  }

  @Test
  void tablesThatNothingListsAreDamageAndNoEmptyDatabase() throws IOException {
    Path current = directory.resolve("CURRENT");
    for (Path emptied : List.of(directory.resolve(Files.readString(current).strip()), current)) {
      Files.writeString(emptied, "");
      assertThatThrownBy(this::readAll).isInstanceOf(Damage.class);
    }
    Files.delete(current);
    assertThatThrownBy(this::readAll)
        .isInstanceOf(Damage.class)
        .hasMessageEndingWith("CURRENT is missing");
  }

  private void readAll() {
    new LevelReader(directory).forEach((key, value) -> {});
  }
}
