package org.vatchain.testnet;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.LocalFault;
import org.vatchain.client.grpc.Poll;

/** Nodes that were just launched. Waiting for one fails, with the cause, as soon as any stops. */
final class Startup {
  private static final Logger log = LoggerFactory.getLogger(Startup.class);
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);
  private static final Duration STALL_MAX = Duration.ofMinutes(2);

  /** Every node runs the whole genesis first, which may start fifty vats. */
  private static final Duration GENESIS_MAX = Duration.ofMinutes(15);

  private final Map<TestnetNode, Process> launched;
  private final Stopwatch sinceReport = Stopwatch.createStarted();

  Startup(Map<TestnetNode, Process> launched) {
    this.launched = launched;
  }

  /** Waits for each node to reach a height, for as long as it keeps gaining blocks. */
  void awaitHeight(long target) {
    for (TestnetNode node : launched.keySet()) {
      for (long height = node.height(); height < target; height = node.height()) {
        long before = height;
        if (!Poll.within(height == 0 ? GENESIS_MAX : STALL_MAX, () -> probe(node) > before)) {
          throw new LocalFault(
              "%s is stuck at height %s; see %s"
                  .formatted(node.name(), height, node.process().logFile()));
        }
      }
    }
  }

  private long probe(TestnetNode node) {
    launched.forEach(Startup::checkAlive);
    long height = node.height();
    if (sinceReport.elapsed().compareTo(PROGRESS_INTERVAL) > 0) {
      log.info(
          "waiting for {}, which is {}",
          node.name(),
          height == 0 ? "starting" : "at height " + height);
      sinceReport.reset().start();
    }
    return height;
  }

  private static void checkAlive(TestnetNode node, Process process) {
    if (!process.isAlive()) {
      throw new LocalFault(
          "%s stopped: %s (see %s)"
              .formatted(node.name(), node.process().lastWords(), node.process().logFile()));
    }
  }
}
