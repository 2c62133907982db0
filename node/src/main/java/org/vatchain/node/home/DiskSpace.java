package org.vatchain.node.home;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.AppConfig;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;
import org.vatchain.node.cometbft.CometHome;

/** The room that is left for a node's data. It stops the node while every write can still end. */
public final class DiskSpace {
  private static final Logger LOG = LoggerFactory.getLogger(DiskSpace.class);

  /** Space is low under this many times the reserve. */
  private static final int WARNING_FACTOR = 10;

  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
  private static final Duration WARNING_INTERVAL = Duration.ofMinutes(10);

  /** The room at one moment. */
  public record Reading(long freeBytes, boolean low) {}

  private final LongSupplier freeBytes;
  private final long reserveBytes;
  private long nextWarningNanos = System.nanoTime();

  DiskSpace(LongSupplier freeBytes, long reserveBytes) {
    this.freeBytes = freeBytes;
    this.reserveBytes = reserveBytes;
  }

  /** Of the fuller disk, if CometBFT's databases have one of their own. */
  public static DiskSpace of(CometHome comet, AppConfig config) {
    List<Path> places = List.of(comet.home().data(), comet.databases().directory());
    return new DiskSpace(
        () -> places.stream().mapToLong(DiskSpace::freeAt).min().orElseThrow(),
        config.get(AppConfig.MIN_FREE_DISK) << 20);
  }

  public Reading read() {
    long free = freeBytes.getAsLong();
    return new Reading(free, free < WARNING_FACTOR * reserveBytes);
  }

  /** Fails under the reserve, and warns now and then while space is low. */
  public synchronized void check() {
    Reading now = read();
    String state =
        "%s MiB free, and min-free-disk-mib is %s"
            .formatted(now.freeBytes >> 20, reserveBytes >> 20);
    if (now.freeBytes < reserveBytes) {
      throw new LocalFault(
          "the disk is nearly full: it has "
              + state
              + ". Nothing is lost; make room, and start again");
    } else if (now.low && System.nanoTime() - nextWarningNanos >= 0) {
      nextWarningNanos = System.nanoTime() + WARNING_INTERVAL.toNanos();
      LOG.warn("the disk is filling: it has {}, under which the node stops", state);
    }
  }

  /** Checks until the result is closed, and tells {@code stop} of a failure. */
  public AutoCloseable watch(Consumer<Throwable> stop) {
    ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(Daemons.named("disk-space"));
    Future<?> unused =
        timer.scheduleWithFixedDelay(
            () -> {
              try {
                check();
              } catch (LocalFault full) {
                stop.accept(full);
              }
            },
            0,
            CHECK_INTERVAL.toMillis(),
            TimeUnit.MILLISECONDS);
    return timer::shutdownNow;
  }

  /** A directory that is yet to be made will be on its parent's disk. */
  private static long freeAt(Path directory) {
    File place = directory.toAbsolutePath().toFile();
    while (!place.exists()) {
      place = requireNonNull(place.getParentFile());
    }
    return place.getUsableSpace();
  }
}
