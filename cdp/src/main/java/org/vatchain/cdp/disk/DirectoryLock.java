package org.vatchain.cdp.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.LocalFault;

/** Sole use of a directory. The operating system releases it when the process dies. */
public final class DirectoryLock implements AutoCloseable {
  /** Closing any channel on a file drops this process's lock on it, so ask here before opening. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private DirectoryLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Creates the directory if needed, and locks it or says that it is in use. */
  public static DirectoryLock acquire(Path directory) {
    try {
      Path file = Directories.create(directory).toRealPath().resolve("lock");
      if (HELD_HERE.add(file)) {
        FileChannel channel = tryLock(file);
        if (channel != null) {
          return new DirectoryLock(file, channel);
        }
      }
    } catch (IOException e) {
      throw new LocalFault("cannot lock " + directory, e);
    }
    throw new LocalFault(directory + " is locked: another vatd is using it");
  }

  @Override
  public void close() {
    if (!channel.isOpen()) {
      return;
    }
    try {
      channel.close();
    } catch (IOException e) {
      throw new LocalFault("cannot release " + file, e);
    } finally {
      HELD_HERE.remove(file);
    }
  }

  private static @Nullable FileChannel tryLock(Path file) throws IOException {
    boolean locked = false;
    try {
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = channel.tryLock() != null;
      if (locked) {
        return channel;
      }
      channel.close();
      return null;
    } finally {
      if (!locked) {
        HELD_HERE.remove(file);
      }
    }
  }
}
