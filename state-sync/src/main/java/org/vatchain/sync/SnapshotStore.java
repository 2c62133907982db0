package org.vatchain.sync;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableSortedSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;

/**
 * A node's snapshots, each in a file named {@code HEIGHT.snapshot}. A file gets that name only once
 * it is whole and durable, so any thread or process may use the store at any time.
 */
public final class SnapshotStore {
  private static final Pattern NAME = Pattern.compile("([1-9][0-9]{0,17})\\.snapshot");
  private static final String PARTIAL = ".partial";
  private static final int OPENED_MAX = 16;

  private interface Filler {
    void fill(Path file) throws IOException;
  }

  /** Another process may replace a file. */
  private record Version(long height, long modifiedMillis, long length) {}

  private final Path directory;
  private final int formatMax;

  /** Serving a chunk must not cost a manifest, which grows with the state. */
  private final Cache<Version, SnapshotFile> opened =
      CacheBuilder.newBuilder().maximumSize(OPENED_MAX).build();

  public SnapshotStore(Path directory, int formatMax) {
    this.formatMax = formatMax;
    this.directory = directory;
  }

  public ImmutableSortedSet<Long> heights() {
    return Directories.list(directory).stream()
        .map(file -> NAME.matcher(file.getFileName().toString()))
        .filter(Matcher::matches)
        .map(name -> Long.parseLong(name.group(1)))
        .collect(ImmutableSortedSet.toImmutableSortedSet(Comparator.naturalOrder()));
  }

  /** A snapshot that is missing or damaged is {@link BadInput}. */
  public SnapshotFile get(long height) {
    Path file = existing(height);
    Version version = new Version(height, file.toFile().lastModified(), file.toFile().length());
    SnapshotFile snapshot =
        opened.asMap().computeIfAbsent(version, unused -> SnapshotFile.open(file, formatMax));
    if (snapshot.manifest().height() != height) {
      throw new BadInput(file + " holds height " + snapshot.manifest().height());
    }
    return snapshot;
  }

  /** Makes the snapshot of a height, in place of any other. */
  @CanIgnoreReturnValue
  public SnapshotFile create(int format, long height, Hash appHash, ArtifactWriter.Source source) {
    return publish(height, file -> SnapshotFile.write(file, format, height, appHash, source));
  }

  /** Copies a snapshot in, in place of any other of its height. */
  @CanIgnoreReturnValue
  public SnapshotFile add(SnapshotFile snapshot) {
    return publish(snapshot.manifest().height(), snapshot::copyTo);
  }

  public void delete(long height) {
    Directories.delete(existing(height));
    Directories.delete(withheldMarkOf(height));
  }

  /** Marks a snapshot as of no use to peers. It may still be being written. */
  public void withhold(long height) {
    try {
      Directories.create(directory);
      Files.write(withheldMarkOf(height), new byte[0]);
    } catch (IOException e) {
      throw new LocalFault("cannot mark the snapshot of height " + height, e);
    }
  }

  public boolean isWithheld(long height) {
    return Files.exists(withheldMarkOf(height));
  }

  /** Deletes what a crash left half written. */
  public void sweep() {
    partialFiles().forEach(Directories::delete);
  }

  /** How much there is so far of the snapshots that are being written. */
  public long partialBytes() {
    return partialFiles().mapToLong(file -> file.toFile().length()).sum();
  }

  private Stream<Path> partialFiles() {
    return Directories.list(directory).stream().filter(file -> file.toString().endsWith(PARTIAL));
  }

  private SnapshotFile publish(long height, Filler filler) {
    try {
      Path partial = Files.createTempFile(Directories.create(directory), height + "-", PARTIAL);
      try {
        filler.fill(partial);
        Files.move(partial, fileOf(height), ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw new LocalFault("cannot write the snapshot of height " + height, e);
    }
    Directories.sync(directory);
    opened.invalidateAll();
    return get(height);
  }

  private Path existing(long height) {
    if (!Files.exists(fileOf(height))) {
      throw new BadInput(
          "there is no snapshot of height %s; the heights in %s are %s"
              .formatted(height, directory, heights()));
    }
    return fileOf(height);
  }

  private Path withheldMarkOf(long height) {
    return directory.resolve(height + ".withheld");
  }

  private Path fileOf(long height) {
    return directory.resolve(height + ".snapshot");
  }
}
