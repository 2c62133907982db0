package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.xs.process.UserCache;

/** The bundling script and its npm packages, installed into the user's cache on first need. */
final class Toolchain {
  private static final ImmutableList<String> FILES =
      ImmutableList.of(
          "bundle.js",
          "imports.js",
          "syntax.js",
          "stage.js",
          "memo.js",
          "zip-growth.js",
          "endo.js",
          "archive.js",
          "check.js",
          "detached.js",
          "package.json",
          "package-lock.json");

  private static final Supplier<String> VERSION =
      Suppliers.memoize(
          () -> {
            MessageDigest digest = Hash.newDigest();
            FILES.forEach(name -> digest.update(resource(name)));
            return Hash.from(digest).hex().substring(0, 20);
          });

  private Toolchain() {}

  /** Changes whenever the same sources might give another bundle. */
  static String version() {
    return VERSION.get();
  }

  static Path directory() {
    return UserCache.directory("bundler-" + version(), Toolchain::install);
  }

  private static void install(Path directory) throws IOException {
    System.err.println("Installing the contract bundler with npm. This happens once.");
    for (String name : FILES) {
      Files.write(directory.resolve(name), resource(name));
    }
    execute(
        directory,
        new byte[0],
        List.of(
            "npm",
            "ci",
            "--include=dev",
            "--ignore-scripts",
            "--prefer-offline",
            "--no-audit",
            "--no-fund"));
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

  private static byte[] resource(String name) {
    try {
      return Resources.toByteArray(Resources.getResource(Toolchain.class, name));
    } catch (IOException e) {
      throw new LocalFault("cannot read " + name + " from the class path", e);
    }
  }
}
