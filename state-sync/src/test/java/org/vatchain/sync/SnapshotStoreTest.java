package org.vatchain.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;

class SnapshotStoreTest {
  private static final ArtifactWriter.Source SMALL =
      artifacts -> artifacts.add("a", out -> out.write(Bytes.of("some state").array()));

  @TempDir Path directory;
  @TempDir Path elsewhere;

  @Test
  void aSnapshotIsListedOnlyOnceItIsWhole() {
    SnapshotStore store = new SnapshotStore(directory, 1);
    store.create(1, 1, Hash.ZERO, SMALL);
    ArtifactWriter.Source killedMidway =
        artifacts -> {
          artifacts.add("a", out -> out.write(new byte[2 * Compression.CONTENT_BYTES]));
          assertThat(store.heights()).containsExactly(1L);
          for (Path file : Directories.list(directory)) {
            Files.copy(file, elsewhere.resolve(file.getFileName()));
          }
          throw new IOException("No space left on device");
        };

    assertThatThrownBy(() -> store.create(1, 2, Hash.ZERO, killedMidway))
        .isInstanceOf(LocalFault.class);
    assertThat(Directories.list(directory)).containsExactly(directory.resolve("1.snapshot"));

    SnapshotStore afterCrash = new SnapshotStore(elsewhere, 1);
    assertThat(Directories.list(elsewhere)).hasSize(2);
    assertThat(afterCrash.heights()).containsExactly(1L);
    afterCrash.sweep();
    assertThat(Directories.list(elsewhere)).containsExactly(elsewhere.resolve("1.snapshot"));
  }

  @Test
  void aFileLoadsOnlyIfNoByteIsChangedOrLost() throws IOException {
    new SnapshotStore(elsewhere, 1).create(1, 5, Hash.ZERO, SMALL);
    Path file = elsewhere.resolve("5.snapshot");
    byte[] whole = Files.readAllBytes(file);
    SnapshotStore store = new SnapshotStore(directory, 1);

    for (int i = 0; i < whole.length; i++) {
      byte[] changed = whole.clone();
      changed[i] ^= 1;
      for (byte[] damaged : new byte[][] {changed, Arrays.copyOf(whole, i)}) {
        Files.write(file, damaged);
        assertThatThrownBy(() -> store.add(SnapshotFile.open(file, 1)))
            .isInstanceOf(BadInput.class)
            .hasMessageContaining(file.toString());
      }
    }
    assertThat(Directories.list(directory)).isEmpty();

    store.add(SnapshotFile.open(Files.write(file, whole), 1));
    assertThat(directory.resolve("5.snapshot")).hasBinaryContent(whole);
  }

  @Test
  void aNewerFormatIsNamed() throws IOException {
    new SnapshotStore(directory, 1).create(1, 5, Hash.ZERO, SMALL);
    Path file = directory.resolve("5.snapshot");
    byte[] newer = Files.readAllBytes(file);
    newer["vatchain snapshot\n".length() + 3] = 2;
    Files.write(file, newer);

    assertThatThrownBy(() -> SnapshotFile.open(file, 1))
        .hasMessageEndingWith("has format 2, and this vatd reads formats up to 1");
  }
}
