package org.vatchain.xs.process;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Strings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;

/** {@code ~/.cache/vatchain}, which every process of this user shares and anyone may delete. */
public final class UserCache {
  /** Fills an empty directory. */
  public interface Installer {
    void installInto(Path directory) throws IOException;
  }

  private UserCache() {}

  public static Path root() {
    String cache = System.getenv("XDG_CACHE_HOME");
    if (!Strings.isNullOrEmpty(cache)) {
      return Path.of(cache, "vatchain").toAbsolutePath();
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Path.of(home, ".cache", "vatchain").toAbsolutePath();
  }

  /** Returns the directory with this name, made whole by {@code installer} if it is missing. */
  public static Path directory(String name, Installer installer) {
    Path directory = root().resolve(name);
    try {
      // Every start of an engine comes here, and must not wait while npm installs something else.
      if (!Files.isDirectory(directory)) {
        install(directory, installer);
      }
      return directory;
    } catch (IOException e) {
      throw new LocalFault("cannot write " + directory + " (XDG_CACHE_HOME moves it)", e);
    }
  }

  private static synchronized void install(Path directory, Installer installer) throws IOException {
    Files.createDirectories(root());
    try (FileChannel file = FileChannel.open(Path.of(directory + ".lock"), CREATE, WRITE);
        FileLock ignored = file.lock()) {
      if (Files.isDirectory(directory)) {
        return;
      }
      Path partial = Path.of(directory + ".partial");
      Directories.delete(partial);
      installer.installInto(Files.createDirectory(partial));
      Files.move(partial, directory, ATOMIC_MOVE);
    }
  }
}
