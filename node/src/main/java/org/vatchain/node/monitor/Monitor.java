package org.vatchain.node.monitor;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.vatchain.app.abci.RestoreProgress;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.CommittedBlock;
import org.vatchain.app.config.Home;
import org.vatchain.app.net.Pages;
import org.vatchain.cdp.Daemons;
import org.vatchain.node.home.DiskSpace;

/**
 * Watches a chain. Commit only hands a block over, whatever its size; its steps are digested on
 * another thread, which no block ever waits for.
 */
public final class Monitor implements AutoCloseable {
  /** Past this many undigested blocks, a block's steps are skipped. */
  private static final int BLOCKS_WAITING_MAX = 32;

  private final Metrics metrics;
  private final Health health;
  private final Timeline timeline = new Timeline();
  private final Calls calls = new Calls();
  private final Pages pages;
  private final ExecutorService digester;

  /**
   * Begins with the next block that is committed.
   *
   * @param blockTime how long this chain may normally take between blocks
   */
  public Monitor(
      Home home,
      Chain chain,
      Supplier<Optional<RestoreProgress>> restore,
      DiskSpace disk,
      Duration blockTime) {
    health = new Health(() -> chain.tip().height(), restore, disk::read, blockTime);
    metrics = new Metrics(health);
    pages = new MonitorPages(health, metrics, timeline, calls, new Storage(home), chain);
    digester =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(BLOCKS_WAITING_MAX),
            Daemons.named("monitor"),
            (digest, full) -> metrics.countSkippedBlock());
    chain.announcer().addObserver(this::committed);
  }

  public Pages pages() {
    return pages;
  }

  /** Shows why a version of a vat could not even be sent to the chain. */
  public void showMistake(String vat, String text) {
    calls.addMistake(vat, text);
  }

  /** Forgets the blocks so far, since those to come do not follow them. */
  public void startAfresh() {
    digester.execute(timeline::startAfresh);
  }

  @Override
  public void close() {
    digester.shutdownNow();
  }

  private void committed(CommittedBlock block) {
    health.committed();
    metrics.countBlock(block);
    digester.execute(
        () -> {
          metrics.countSteps(block);
          // First, so that whatever the timeline shows can be followed.
          calls.add(block);
          timeline.add(block);
        });
  }
}
