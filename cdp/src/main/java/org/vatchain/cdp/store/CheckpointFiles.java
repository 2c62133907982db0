package org.vatchain.cdp.store;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.io.CountingOutputStream;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;

/**
 * The checkpoints of a CDP, as compressed files named {@code TRACK-ENTRIES-HASH.zst}. A file is
 * durable before any head names it, and ENTRIES says where in its track it stands.
 */
final class CheckpointFiles {
  private static final Pattern NAME = Pattern.compile("(\\d+)-(\\d+)-[0-9a-f]{64}\\.zst");
  private static final String SCRATCH_PREFIX = "scratch-";
  private static final int BUFFER_BYTES = 128 << 10;
  private static final int COMPRESSION_LEVEL = 1;

  private final Disk disk;
  private final Path directory;

  CheckpointFiles(Disk disk, Path directory) {
    this.disk = disk;
    this.directory = directory;
  }

  Checkpoint write(int track, Mark position, Content content) throws IOException {
    Path scratch = newScratchFile();
    try {
      MessageDigest digest = Hash.newDigest();
      CountingOutputStream counted =
          new CountingOutputStream(
              new DigestOutputStream(
                  new ZstdOutputStream(Files.newOutputStream(scratch), COMPRESSION_LEVEL), digest));
      try (OutputStream out = new BufferedOutputStream(counted, BUFFER_BYTES)) {
        content.writeTo(out);
      }
      Checkpoint checkpoint = new Checkpoint(Hash.from(digest), counted.getCount());
      disk.sync(scratch);
      Files.move(scratch, file(track, position, checkpoint), StandardCopyOption.ATOMIC_MOVE);
      disk.sync(directory);
      return checkpoint;
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  /** Streams a track's checkpoint. Reading its last byte fails if the file is damaged. */
  InputStream read(int index, Track track) throws IOException {
    Checkpoint checkpoint = track.checkpoint();
    if (checkpoint == null) {
      return InputStream.nullInputStream();
    }
    Path file = file(index, track.start(), checkpoint);
    InputStream content = new ZstdInputStream(Files.newInputStream(file));
    return new BufferedInputStream(new CheckedStream(content, checkpoint, file), BUFFER_BYTES);
  }

  /** A file that its maker deletes, or else {@link #deleteUnreached} does. */
  Path newScratchFile() throws IOException {
    return Files.createTempFile(directory, SCRATCH_PREFIX, "");
  }

  /** Deletes the checkpoints that were superseded by the time of {@code floor}. */
  void deleteSuperseded(Head floor) {
    for (Path file : Directories.list(directory)) {
      if (compareToStart(file, floor) < 0) {
        Directories.delete(file);
      }
    }
  }

  /** Deletes what steps after {@code head} left behind. Nothing may be writing. */
  void deleteUnreached(Head head) {
    for (Path file : Directories.list(directory)) {
      if (compareToStart(file, head) > 0
          || file.getFileName().toString().startsWith(SCRATCH_PREFIX)) {
        Directories.delete(file);
      }
    }
  }

  /** Whether a checkpoint stands before or after its track's current one; 0 for other files. */
  private static int compareToStart(Path file, Head head) {
    Matcher name = NAME.matcher(file.getFileName().toString());
    if (!name.matches()) {
      return 0;
    }
    Mark start = head.track(Integer.parseInt(name.group(1))).start();
    return Long.compare(Long.parseLong(name.group(2)), start.entries());
  }

  private Path file(int track, Mark position, Checkpoint checkpoint) {
    return directory.resolve(track + "-" + position.entries() + "-" + checkpoint.hash() + ".zst");
  }

  private static final class CheckedStream extends DigestInputStream {
    private final Checkpoint expected;
    private final Path file;
    private long bytesRead;

    CheckedStream(InputStream content, Checkpoint expected, Path file) {
      super(content, Hash.newDigest());
      this.expected = expected;
      this.file = file;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      if (bytesRead == expected.size()) {
        return -1;
      }
      int count = super.read(buffer, offset, (int) Math.min(length, expected.size() - bytesRead));
      bytesRead += count;
      if (count < 0
          || (bytesRead == expected.size() && !Hash.from(digest).equals(expected.hash()))) {
        throw new IOException(file + " is damaged: it does not match its hash");
      }
      return count;
    }
  }
}
