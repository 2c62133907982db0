package org.vatchain.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.disk.Directories;

class StagingTest {
  private static final List<String> ENTRIES = List.of("host", "kernel");

  @TempDir Path live;
  private Staging staging;

  @BeforeEach
  void stage() throws IOException {
    staging = new Staging(live);
    Files.createFile(live.resolve("other"));
    for (String entry : ENTRIES) {
      Files.createFile(Directories.create(live.resolve(entry)).resolve("old"));
      Files.createFile(Directories.create(staging.directory().resolve(entry)).resolve("new"));
    }
  }

  @Test
  void aCrashBeforeTheSealLeavesTheOldState() {
    new Staging(live).recover();

    assertOnly("old");
  }

  /** Each entry takes two steps: the old one is deleted, and the new one moved. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void aCrashAfterTheSealLeavesTheNewState(int stepsDone) throws IOException {
    staging.seal();
    for (int step = 0; step < stepsDone; step++) {
      String entry = ENTRIES.get(step / 2);
      if (step % 2 == 0) {
        Directories.delete(live.resolve(entry));
      } else {
        Files.move(live.resolve("restored").resolve(entry), live.resolve(entry));
      }
    }

    new Staging(live).recover();

    assertOnly("new");
  }

  private void assertOnly(String file) {
    assertThat(live.toFile().list()).containsExactlyInAnyOrder("host", "kernel", "other");
    for (String entry : ENTRIES) {
      assertThat(live.resolve(entry).toFile().list()).containsExactly(file);
    }
  }
}
