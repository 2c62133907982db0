package org.vatchain.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;

/** Where a command keeps its state: a directory that was given, or one that goes on closing. */
public record Workspace(Path path, boolean temporary) implements AutoCloseable {
  public static Workspace givenOrTemporary(@Nullable Path given) {
    return given == null ? createTemporary() : new Workspace(given, false);
  }

  public static Workspace createTemporary() {
    try {
      return new Workspace(Files.createTempDirectory("vatd-"), true);
    } catch (IOException e) {
      throw new LocalFault("cannot make a temporary directory", e);
    }
  }

  /** Has Ctrl-C close it too, for a command that cannot be wound down in order. */
  public Workspace closedOnExit() {
    Thread hook = new Thread(this::close);
    // Vats may still be writing, and what they add at the last moment is not worth a stack trace.
    hook.setUncaughtExceptionHandler((_thread, _failure) -> {});
    Runtime.getRuntime().addShutdownHook(hook);
    return this;
  }

  @Override
  public void close() {
    if (temporary) {
      Directories.delete(path);
    }
  }
}
