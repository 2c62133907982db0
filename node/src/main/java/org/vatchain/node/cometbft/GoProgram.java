package org.vatchain.node.cometbft;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.xs.process.UserCache;

/**
 * A pinned Go program, built into the user's cache when it is first needed.
 *
 * @param script for the shell. It leaves the program in {@code $GOBIN}
 * @param otherwise ends the refusal on a machine without Go
 */
public record GoProgram(String name, String version, String script, String otherwise) {
  private static final Logger LOG = LoggerFactory.getLogger(GoProgram.class);
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(15);

  /** The executable. Of several processes that need it at once, one builds and the rest wait. */
  public Path installed() {
    Path directory = UserCache.root().resolve(name + "-" + version);
    Path executable = directory.resolve(name);
    if (Files.exists(executable)) {
      return executable;
    }
    requireGo();
    synchronized (GoProgram.class) {
      Directories.create(directory);
      try (FileChannel lock = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
        lock.lock();
        if (!Files.exists(executable)) {
          Path built = build(directory);
          Directories.sync(built);
          Files.move(built, executable, ATOMIC_MOVE);
        }
        return executable;
      } catch (IOException e) {
        throw new LocalFault("cannot install " + name + " in " + directory, e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new LocalFault("interrupted while installing " + name);
      }
    }
  }

  private void requireGo() {
    try {
      new ProcessBuilder("go", "version").start().onExit().join();
    } catch (IOException e) {
      throw new LocalFault(
          "installing " + name + " needs Go 1.25 or later on the PATH" + otherwise);
    }
  }

  private Path build(Path directory) throws IOException, InterruptedException {
    Path staging = directory.resolve("staging");
    Path buildLog = directory.resolve("build.log");
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", script)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(buildLog.toFile());
    builder.environment().put("GOBIN", staging.toString());
    builder.environment().put("CGO_ENABLED", "0");
    Process go = builder.start();
    LOG.info("installing {} {} in {}; this takes a minute or two, once", name, version, directory);
    while (!go.waitFor(PROGRESS_INTERVAL.toSeconds(), TimeUnit.SECONDS)) {
      LOG.info("still building {}", name);
    }
    if (go.exitValue() != 0) {
      String cause = HomeFiles.lastLine(buildLog);
      throw new LocalFault("cannot install " + name + ": " + cause + " (see " + buildLog + ")");
    }
    return staging.resolve(name);
  }
}
