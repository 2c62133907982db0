package org.vatchain.cdp.disk;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.cdp.LocalFault;

/** Directory operations whose failure is a {@link LocalFault}. */
public final class Directories {
  private Directories() {}

  /** Creates the directory and its parents so that they survive a power loss. */
  @CanIgnoreReturnValue
  public static Path create(Path directory) {
    if (!Files.isDirectory(directory)) {
      Path parent = create(requireNonNull(directory.toAbsolutePath().getParent()));
      try {
        Files.createDirectories(directory);
      } catch (IOException e) {
        throw new LocalFault("cannot create " + directory, e);
      }
      sync(parent);
    }
    return directory;
  }

  /** Forces a file's bytes, or a directory's names, to the disk. */
  public static void sync(Path path) {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    } catch (IOException e) {
      throw new LocalFault("cannot sync " + path, e);
    }
  }

  /** The directory's entries in name order; none if it does not exist. */
  public static List<Path> list(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw new LocalFault("cannot list " + directory, e);
    }
  }

  /** Deletes a file or a whole tree, if it exists. */
  public static void delete(Path path) {
    try {
      if (Files.exists(path)) {
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new LocalFault("cannot delete " + path, e);
    }
  }
}
