package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.LocalFault;

/** Runs Node.js and npm. */
final class NodeJs {
  /** For what our own scripts take and give. */
  static final ObjectMapper JSON = new ObjectMapper();

  private NodeJs() {}

  /** Runs a command to its end, and gives its output. */
  @CanIgnoreReturnValue
  static byte[] run(Path directory, String... command) {
    return run(directory, new byte[0], List.of(command));
  }

  /** The same, for a command that reads a request. */
  static byte[] ask(Path directory, JsonNode request, String... command) throws IOException {
    return run(directory, JSON.writeValueAsBytes(request), List.of(command));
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

  private static byte[] run(Path directory, byte[] input, List<String> command) {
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
}
