package org.vatchain.cli.node;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cli.terminal.Activity;

/**
 * SIGTERM and Ctrl-C, for a command that runs until it is stopped. Opened first and closed last, it
 * holds the JVM's exit until everything opened after it has been closed in order.
 */
final class StopSignal implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(StopSignal.class);
  private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(25);

  private final CompletableFuture<Void> received = new CompletableFuture<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  StopSignal() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::holdExit, "stop-signal"));
  }

  /**
   * Waits for the signal or for any of {@code parts} to end, and throws what a part failed with.
   */
  void awaitOr(CompletableFuture<?>... parts) {
    Activity.end();
    try {
      CompletableFuture.anyOf(received, CompletableFuture.anyOf(parts)).join();
    } catch (CompletionException e) {
      // Ctrl-C reaches our child processes too, and their end is then no failure.
      if (!received.isDone()) {
        throw e;
      }
    }
  }

  @Override
  public void close() {
    closed.countDown();
  }

  private void holdExit() {
    received.complete(null);
    if (!Uninterruptibles.awaitUninterruptibly(closed, CLOSE_PATIENCE)) {
      log.warn("exiting before the node has closed; its next start will recover");
    }
  }
}
