package org.vatchain.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;

/** Small text files. A write replaces the whole file or, after a crash, none of it. */
public final class HomeFiles {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private HomeFiles() {}

  /** Whether the file is missing or empty. */
  public static boolean isLost(Path file) {
    return file.toFile().length() == 0;
  }

  public static <T> T readJson(Path file, Class<T> type) {
    String text = TextFiles.read(file);
    try {
      return JSON.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new BadInput(file + " is damaged: " + Json.describe(e, text), e);
    }
  }

  /** The same for a file that has a {@code version}, which a later release may have raised. */
  public static <T> T readVersioned(Path file, Class<T> type, int versionMax) {
    int version = readJson(file, JsonNode.class).path("version").asInt();
    if (version > versionMax) {
      throw new BadInput(file + " has format " + version + ", which needs a newer vatd");
    }
    return readJson(file, type);
  }

  /** The last line of a process's log, which is where it says why it stopped. */
  public static String lastLine(Path log) {
    try (Stream<String> lines = MoreFiles.asCharSource(log, UTF_8).lines()) {
      return Streams.findLast(lines.filter(line -> !line.isBlank())).orElse("no output").strip();
    } catch (IOException e) {
      throw new LocalFault("cannot read " + log, e);
    }
  }

  public static String toJson(Object value) {
    return JSON.valueToTree(value).toPrettyString() + "\n";
  }

  public static void write(Path file, String text) {
    replace(file, text, "rw-r--r--");
  }

  /** Writes a file that only its owner can ever have read. */
  public static void writeSecret(Path file, String text) {
    replace(file, text, "rw-------");
  }

  /** As {@link #writeSecret}, but fails if the file exists: a key is never overwritten. */
  public static void createSecret(Path file, String text) {
    try {
      Path staged = stage(file, text, "rw-------");
      try {
        // Unlike a rename, a link fails if another process has just taken the name.
        Files.createLink(file, staged);
      } finally {
        Files.delete(staged);
      }
      Directories.sync(directoryOf(file));
    } catch (IOException e) {
      throw new LocalFault("cannot create " + file, e);
    }
  }

  private static void replace(Path file, String text, String permissions) {
    try {
      Files.move(stage(file, text, permissions), file, ATOMIC_MOVE);
      Directories.sync(directoryOf(file));
    } catch (IOException e) {
      throw new LocalFault("cannot write " + file, e);
    }
  }

  private static Path stage(Path file, String text, String permissions) throws IOException {
    Path staged =
        Files.createTempFile(
            Directories.create(directoryOf(file)),
            ".",
            ".partial",
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions)));
    Files.writeString(staged, text);
    Directories.sync(staged);
    return staged;
  }

  private static Path directoryOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }
}
