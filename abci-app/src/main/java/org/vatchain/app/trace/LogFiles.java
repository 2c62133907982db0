package org.vatchain.app.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The delivery log's files: the current one, and behind it {@code .1}, {@code .2} and so on. Their
 * lines are in order of height.
 *
 * @param fileBytesMax a file ends with the line that takes it past this
 */
record LogFiles(Path current, long fileBytesMax) {
  static final int FILES_MAX = 4;

  private static final int BUFFER_BYTES = 64 << 10;
  private static final Pattern HEIGHT = Pattern.compile("\\{\"height\":([0-9]{1,18}),");

  void append(Iterator<ObjectNode> lines) throws IOException {
    while (lines.hasNext()) {
      if (current.toFile().length() >= fileBytesMax) {
        rotate();
      }
      long size = current.toFile().length();
      try (OutputStream out =
          new BufferedOutputStream(Files.newOutputStream(current, CREATE, APPEND), BUFFER_BYTES)) {
        while (lines.hasNext() && size < fileBytesMax) {
          byte[] line = (lines.next() + "\n").getBytes(UTF_8);
          out.write(line);
          size += line.length;
        }
      }
    }
  }

  /** Drops the lines from a height on, and one that a crash has torn. */
  void dropFrom(long height) throws IOException {
    for (int age = 0; age < FILES_MAX; age++) {
      if (Files.exists(file(age))) {
        long kept = bytesBelow(height, file(age));
        try (FileChannel channel = FileChannel.open(file(age), WRITE)) {
          channel.truncate(kept);
        }
        if (kept > 0) {
          return;
        }
      }
    }
  }

  /** Copies the lines from a height on to another file, which stays as it is if there are none. */
  void copyFrom(long height, Path target) throws IOException {
    List<ByteSource> tails = new ArrayList<>();
    for (int age = 0; age < FILES_MAX; age++) {
      if (Files.exists(file(age))) {
        long below = bytesBelow(height, file(age));
        tails.add(0, MoreFiles.asByteSource(file(age)).slice(below, Long.MAX_VALUE));
        if (below > 0) {
          break;
        }
      }
    }
    ByteSource lines = ByteSource.concat(tails);
    if (!lines.isEmpty()) {
      lines.copyTo(MoreFiles.asByteSink(target));
    }
  }

  private void rotate() throws IOException {
    for (int age = FILES_MAX - 1; age > 0; age--) {
      if (Files.exists(file(age - 1))) {
        Files.move(file(age - 1), file(age), REPLACE_EXISTING);
      }
    }
  }

  private Path file(int age) {
    return age == 0 ? current : current.resolveSibling(current.getFileName() + "." + age);
  }

  private static long bytesBelow(long height, Path file) throws IOException {
    long size = Files.size(file);
    long kept = 0;
    // In this encoding a character is a byte.
    try (BufferedReader lines = Files.newBufferedReader(file, ISO_8859_1)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        Matcher start = HEIGHT.matcher(line);
        long end = kept + line.length() + 1;
        if (end > size || !start.lookingAt() || Long.parseLong(start.group(1)) >= height) {
          break;
        }
        kept = end;
      }
    }
    return kept;
  }
}
