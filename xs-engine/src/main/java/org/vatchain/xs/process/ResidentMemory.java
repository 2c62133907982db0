package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one engine's process holds of this machine's memory, as last measured. */
final class ResidentMemory {
  /** Measuring costs as much as a short delivery, so it waits for this time or this much work. */
  private static final long INTERVAL_NANOS = 100_000_000;

  private static final long LONG_COMMAND_COMPUTRONS = 500_000;
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");

  private final Path status;
  private OptionalLong bytes = OptionalLong.empty();
  private long dueNanos = System.nanoTime();

  ResidentMemory(long pid) {
    status = Path.of("/proc/" + pid + "/status");
  }

  /** The bytes after a command of this cost, unless the system does not tell. */
  OptionalLong after(long computrons) {
    long now = System.nanoTime();
    if (computrons >= LONG_COMMAND_COMPUTRONS || now - dueNanos >= 0) {
      dueNanos = now + INTERVAL_NANOS;
      bytes = measure();
    }
    return bytes;
  }

  private OptionalLong measure() {
    try {
      Matcher resident = RESIDENT.matcher(Files.readString(status, ISO_8859_1));
      return resident.find()
          ? OptionalLong.of(Long.parseLong(resident.group(1)) << 10)
          : OptionalLong.empty();
    } catch (IOException untold) {
      return OptionalLong.empty();
    }
  }
}
