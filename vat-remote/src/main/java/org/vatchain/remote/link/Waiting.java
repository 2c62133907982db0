package org.vatchain.remote.link;

import com.google.common.base.Stopwatch;
import com.google.common.net.HostAndPort;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.LocalFault;

/** A wait for a worker that cannot be reached. It has no limit, but it is never silent. */
final class Waiting {
  static final Duration RETRY_INTERVAL = Duration.ofMillis(200);

  private static final Logger LOG = LoggerFactory.getLogger(Waiting.class);
  private static final Duration REMINDER_INTERVAL = Duration.ofSeconds(10);

  private static volatile boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> exiting = true, "stop-waiting"));
  }

  private final HostAndPort worker;
  private final Stopwatch sinceReminder = Stopwatch.createUnstarted();

  Waiting(HostAndPort worker) {
    this.worker = worker;
  }

  /** Says for whom the node waits, now and then. A node that is told to stop waits no more. */
  synchronized void goOn(String why) {
    if (exiting || Thread.currentThread().isInterrupted()) {
      throw new LocalFault("stopped while waiting for the worker at " + worker);
    }
    if (!sinceReminder.isRunning() || sinceReminder.elapsed().compareTo(REMINDER_INTERVAL) > 0) {
      LOG.warn("waiting for the worker at {}: {}", worker, why);
      sinceReminder.reset().start();
    }
  }

  synchronized void end() {
    if (sinceReminder.isRunning()) {
      LOG.info("reached the worker at {}", worker);
      sinceReminder.reset();
    }
  }
}
