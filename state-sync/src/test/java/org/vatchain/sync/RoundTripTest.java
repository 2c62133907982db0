package org.vatchain.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;

class RoundTripTest {
  private static final int CONTENT = Compression.CONTENT_BYTES;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {1, CONTENT - 2, CONTENT - 1, CONTENT, 2 * CONTENT + 7})
  void artifactsComeBackWhereverChunksDivide(int size) {
    byte[] noise = new byte[size];
    new Random(size).nextBytes(noise);
    SnapshotFile snapshot =
        create(
            artifacts -> {
              artifacts.add("noise", out -> out.write(noise));
              artifacts.add("last", out -> out.write(42));
            });

    List<Bytes> read = new ArrayList<>();
    restore(
        snapshot,
        artifacts -> {
          read.add(Bytes.wrap(artifacts.read("noise", InputStream::readAllBytes)));
          read.add(Bytes.wrap(artifacts.read("last", InputStream::readAllBytes)));
        });

    assertThat(read).containsExactly(Bytes.wrap(noise), Bytes.of("*"));
    assertThat(snapshot.manifest().chunks()).hasSize(size / CONTENT + 1);
  }

  @Test
  void anArtifactLargerThanTheHeapComesBack() {
    long blocks = Runtime.getRuntime().maxMemory() / (1 << 20) + 1;
    CRC32 written = new CRC32();
    SnapshotFile snapshot =
        create(
            artifacts ->
                artifacts.add(
                    "heap",
                    out -> {
                      ByteBuffer block = ByteBuffer.allocate(1 << 20);
                      for (long i = 0; i < blocks; i++) {
                        new CheckedOutputStream(out, written).write(block.putLong(0, i).array());
                      }
                    }));

    CRC32 read = new CRC32();
    restore(
        snapshot,
        artifacts ->
            artifacts.read(
                "heap",
                in ->
                    new CheckedInputStream(in, read).transferTo(OutputStream.nullOutputStream())));

    assertThat(read.getValue()).isEqualTo(written.getValue());
    assertThat(snapshot.manifest().stateBytes()).isEqualTo(blocks << 20);
  }

  /** If this changes, as it may with Zstandard's version, old and new peers stop pooling chunks. */
  @Test
  void theFormatIsPinned() {
    Random random = new Random(1);
    SnapshotFile snapshot =
        create(
            artifacts ->
                artifacts.add(
                    "text",
                    out -> {
                      for (int i = 0; i < 400_000; i++) {
                        out.write(Bytes.of("entry " + random.nextInt(100_000)).array());
                      }
                    }));

    assertThat(snapshot.manifest().hash().hex())
        .isEqualTo("2782526b1a5d74658b6553eff18a00c79fe58d49074e5ba3bd490b6902cc994e");
  }

  @Test
  void aFaultOfTheMachineIsNotBlamedOnTheSnapshot() {
    SnapshotFile snapshot = create(artifacts -> artifacts.add("a", out -> out.write(1)));
    ArtifactReader.Sink failing =
        artifacts -> {
          throw new IOException("No space left on device");
        };

    assertThatThrownBy(() -> restore(snapshot, failing))
        .isInstanceOf(LocalFault.class)
        .hasMessageContaining("No space left");
  }

  @Test
  void anArtifactMustBeReadToItsEnd() {
    SnapshotFile snapshot = create(artifacts -> artifacts.add("a", out -> out.write(new byte[2])));

    assertThatThrownBy(() -> restore(snapshot, artifacts -> artifacts.read("a", InputStream::read)))
        .isInstanceOf(BadInput.class)
        .hasMessage("a: it goes on after its end");
  }

  private SnapshotFile create(ArtifactWriter.Source source) {
    return new SnapshotStore(directory, 1).create(1, 7, Hash.ZERO, source);
  }

  private static void restore(SnapshotFile snapshot, ArtifactReader.Sink sink) {
    try (Restore restore = new Restore(snapshot.manifest(), sink)) {
      while (!restore.isComplete()) {
        restore.apply(snapshot.chunk(restore.nextChunk()));
      }
    }
  }
}
