package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.disk.Directories;

/** The archive as a user installs it: outside the checkout, and read-only. */
final class Unpacked {
  /** All that vatd may count on, besides Java. Every Linux system has these. */
  private static final List<String> SYSTEM_TOOLS =
      List.of(
          "sh", "cksum", "find", "ln", "mkdir", "mv", "readlink", "rm", "setsid", "stat", "stty");

  private Unpacked() {}

  /** Returns its {@code bin/vatd}, which lasts until this JVM exits. */
  static Path install(Path archive) {
    try {
      Path place = untilExit();
      run("tar", "-xzf", archive.toString(), "-C", place.toString());
      run("chmod", "-R", "a-w", place.toString());
      Path vatd = place.resolve(archive.getFileName().toString().replace(".tar.gz", "/bin/vatd"));
      // The first start says that it records a class archive, which no test should have to expect.
      run(vatd.toString(), "--version");
      return vatd;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a directory to be the PATH of a machine with no Maven, Node.js, Go or compiler. */
  static Path barePath() {
    try {
      Path directory = untilExit();
      Files.createSymbolicLink(
          directory.resolve("java"), Path.of(System.getProperty("java.home"), "bin", "java"));
      for (String tool : SYSTEM_TOOLS) {
        Files.createSymbolicLink(directory.resolve(tool), onPath(tool));
      }
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path onPath(String tool) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv("PATH"))
        .map(directory -> Path.of(directory, tool))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow();
  }

  private static Path untilExit() throws IOException {
    Path place = Files.createTempDirectory("vatd-installed-");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(place)));
    return place;
  }

  private static void remove(Path place) {
    run("chmod", "-R", "u+w", place.toString());
    Directories.delete(place);
  }

  private static void run(String... command) {
    try {
      assertThat(new ProcessBuilder(command).start().onExit().join().exitValue())
          .as(String.join(" ", command))
          .isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
