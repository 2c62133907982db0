package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.LocalFault;

/** The bundling scripts, and running Node.js. */
final class Toolchain {
  private static final NpmProject BUNDLER =
      new NpmProject(
          "bundler",
          "the contract bundler",
          "",
          "bundle.js",
          "imports.js",
          "syntax.js",
          "stage.js",
          "memo.js",
          "zip-growth.js",
          "endo.js",
          "archive.js",
          "check.js",
          "detached.js");

  private Toolchain() {}

  /** Changes whenever the same sources might give another bundle. */
  static String version() {
    return BUNDLER.version();
  }

  static Path directory() {
    return BUNDLER.directory();
  }

  static byte[] execute(Path directory, byte[] input, List<String> command) {
    String program = command.get(0);
    try {
      Path log = Files.createTempFile("vatchain-" + program, ".log");
      try {
        Process process =
            start(
                new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectError(log.toFile()));
        try (var stdin = process.getOutputStream()) {
          stdin.write(input);
        }
        byte[] output = process.getInputStream().readAllBytes();
        if (process.onExit().join().exitValue() != 0) {
          String cause = new String(Files.readAllBytes(log), UTF_8).strip();
          throw new LocalFault(program + " failed in " + directory + ":\n" + cause);
        }
        return output;
      } finally {
        Files.delete(log);
      }
    } catch (IOException e) {
      throw new LocalFault("cannot run " + program, e);
    }
  }

  static Process start(ProcessBuilder builder) {
    String program = builder.command().get(0);
    try {
      return builder.start();
    } catch (IOException e) {
      throw new LocalFault(
          "bundling JavaScript needs Node.js 20 or later, and " + program + " is not on the PATH");
    }
  }
}
