package org.vatchain.sync;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs how far a restore has come, since a silent one looks like a hang. */
public final class Progress {
  private static final Logger LOG = LoggerFactory.getLogger(Progress.class);
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  private final long height;
  private final long bytesInAll;
  private final Stopwatch sinceStart = Stopwatch.createStarted();
  private final Stopwatch sinceReport = Stopwatch.createStarted();
  private long bytesDone;

  Progress(long height, long bytesInAll) {
    this.height = height;
    this.bytesInAll = bytesInAll;
    LOG.info("restoring height {}: {} of state", height, megabytes(bytesInAll));
  }

  public static String megabytes(long bytes) {
    return String.format(Locale.ROOT, "%.1f MB", bytes / 1e6);
  }

  void advance(long bytes) {
    bytesDone += bytes;
    if (bytesDone == bytesInAll) {
      LOG.info("restored and verified height {} in {}", height, sinceStart);
    } else if (sinceReport.elapsed().compareTo(INTERVAL) >= 0) {
      double secondsPerByte = sinceStart.elapsed().toMillis() / 1e3 / bytesDone;
      LOG.info(
          "restoring height {}: {}% of {}, about {} s left",
          height,
          100 * bytesDone / bytesInAll,
          megabytes(bytesInAll),
          (long) Math.ceil(secondsPerByte * (bytesInAll - bytesDone)));
      sinceReport.reset().start();
    }
  }
}
