package org.vatchain.sync;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.store.Content;

/**
 * A whole snapshot in one file, as a node keeps it and as an operator moves it.
 *
 * <pre>
 * "vatchain snapshot\n" | format | chunks, end to end | manifest | its hash | its length
 * </pre>
 *
 * Both numbers have 4 bytes, big-endian. A file that is missing or damaged is {@link BadInput}.
 */
public final class SnapshotFile {
  private static final byte[] MAGIC = "vatchain snapshot\n".getBytes(US_ASCII);
  private static final int HEADER_BYTES = MAGIC.length + Integer.BYTES;
  private static final int TRAILER_BYTES = Hash.SIZE + Integer.BYTES;

  private final Path path;
  private final Manifest manifest;

  /** Where each chunk begins, and then where the last one ends. */
  private final long[] offsets;

  private SnapshotFile(Path path, Manifest manifest) {
    this.path = path;
    this.manifest = manifest;
    offsets = new long[manifest.chunks().size() + 1];
    offsets[0] = HEADER_BYTES;
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] = offsets[i - 1] + manifest.chunks().get(i - 1).size();
    }
  }

  /** Reads the manifest. Each chunk is checked when it is read. */
  public static SnapshotFile open(Path path, int formatMax) {
    if (!Files.isRegularFile(path)) {
      throw new BadInput("there is no file " + path);
    }
    long length = path.toFile().length();
    if (length < HEADER_BYTES + TRAILER_BYTES
        || !Arrays.equals(read(path, 0, MAGIC.length), MAGIC)) {
      throw new BadInput(path + " is not a snapshot");
    }
    int format = readInt(path, MAGIC.length);
    if (format < 1 || format > formatMax) {
      throw new BadInput(
          path + " has format " + format + ", and this vatd reads formats up to " + formatMax);
    }
    int size = readInt(path, length - Integer.BYTES);
    long start = length - TRAILER_BYTES - size;
    require(path, size > 0 && size <= Manifest.BYTES_MAX && start > 0, "it is cut short");
    byte[] encoded = read(path, start, size);
    require(
        path,
        Arrays.equals(read(path, start + size, Hash.SIZE), Hash.of(encoded).bytes().array()),
        "its manifest does not match its hash");
    SnapshotFile file = new SnapshotFile(path, Manifest.decode(format, Bytes.wrap(encoded)));
    require(path, file.offsets[file.offsets.length - 1] == start, "it has the wrong length");
    return file;
  }

  /** Writes a snapshot over an existing file, durably. An interrupt stops it at the next chunk. */
  static void write(Path path, int format, long height, Hash appHash, ArtifactWriter.Source source)
      throws IOException {
    fill(
        path,
        out -> {
          writeHeader(format, out);
          ArtifactWriter artifacts = new ArtifactWriter(out);
          source.writeTo(artifacts);
          writeEnding(artifacts.finish(format, height, appHash), out);
        });
  }

  public Manifest manifest() {
    return manifest;
  }

  public byte[] chunk(int index) {
    Manifest.Chunk listed = manifest.chunks().get(index);
    byte[] chunk = read(path, offsets[index], listed.size());
    require(path, listed.matches(chunk), "chunk " + index + " does not match its hash");
    return chunk;
  }

  public void checkChunks() {
    for (int index = 0; index < manifest.chunks().size(); index++) {
      chunk(index);
    }
  }

  /** Copies this over an existing file, durably, and checks every chunk on the way. */
  public void copyTo(Path target) throws IOException {
    fill(target, this::writeTo);
  }

  /** Gives the file's bytes, and checks every chunk on the way. */
  public void writeTo(OutputStream out) throws IOException {
    writeHeader(manifest.format(), out);
    for (int index = 0; index < manifest.chunks().size(); index++) {
      out.write(chunk(index));
    }
    writeEnding(manifest, out);
  }

  private static void fill(Path path, Content content) throws IOException {
    try (FileChannel file =
        FileChannel.open(path, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
      content.writeTo(Channels.newOutputStream(file));
      file.force(true);
    }
  }

  private static void writeHeader(int format, OutputStream out) throws IOException {
    out.write(MAGIC);
    out.write(Ints.toByteArray(format));
  }

  private static void writeEnding(Manifest manifest, OutputStream out) throws IOException {
    byte[] encoded = manifest.encode().array();
    out.write(encoded);
    out.write(Hash.of(encoded).bytes().array());
    out.write(Ints.toByteArray(encoded.length));
  }

  private static int readInt(Path path, long position) {
    return Ints.fromByteArray(read(path, position, Integer.BYTES));
  }

  private static byte[] read(Path path, long position, int size) {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] bytes = new byte[size];
      file.seek(position);
      file.readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw new BadInput("cannot read " + path + ": " + e, e);
    }
  }

  private static void require(Path path, boolean holds, String fault) {
    if (!holds) {
      throw new BadInput(path + " is damaged: " + fault);
    }
  }
}
