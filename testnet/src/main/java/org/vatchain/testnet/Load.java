package org.vatchain.testnet;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.client.grpc.Poll;

/** Signed calls to the example vats, at a steady rate, through whichever nodes are up. */
public final class Load {
  public static final int RATE_MAX = 10_000;

  /** Accounts of its own, so that it never takes a sequence number from a user's. */
  static final ImmutableList<String> ACCOUNTS =
      IntStream.range(0, 8).mapToObj(i -> "load" + i).collect(ImmutableList.toImmutableList());

  private static final Logger log = LoggerFactory.getLogger(Load.class);
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);

  /** A network that falls this far behind gets no more calls until it has settled some. */
  private static final int BACKLOG_SECONDS_MAX = 3;

  /**
   * What became of the calls.
   *
   * @param sent those that a mempool took
   * @param refused those that a mempool did not take, as when the kernel's queue is full
   */
  public record Tally(long sent, long fulfilled, long rejected, long refused) {
    /** Those that were still queued at the end, or died with a node before it passed them on. */
    public long unsettled() {
      return sent - fulfilled - rejected;
    }

    Tally plus(Tally other) {
      return new Tally(
          sent + other.sent,
          fulfilled + other.fulfilled,
          rejected + other.rejected,
          refused + other.refused);
    }
  }

  private final List<LoadCaller> callers = new ArrayList<>();
  private final CompletableFuture<?> finished;

  /** Starts calling, at up to {@code rate} calls a second in all, until {@link #stop}. */
  public Load(Testnet testnet, double rate) {
    if (testnet.nodes().stream().noneMatch(TestnetNode::isRunning)) {
      throw new BadInput("no node is running; start them with \"vatd testnet up\"");
    }
    RateLimiter pace = RateLimiter.create(rate);
    int awaitedMax = (int) Math.ceil(rate * BACKLOG_SECONDS_MAX / ACCOUNTS.size());
    for (String account : ACCOUNTS) {
      callers.add(
          new LoadCaller(testnet.nodes(), callers.size(), testnet.key(account), pace, awaitedMax));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    finished =
        CompletableFuture.allOf(
            callers.stream()
                .map(caller -> CompletableFuture.runAsync(caller, threads))
                .toArray(CompletableFuture[]::new));
    threads.shutdown();
  }

  /** Calls for a time, logging its progress. */
  public static Tally run(Testnet testnet, double rate, Duration duration) {
    Load load = new Load(testnet, rate);
    // Connecting is not part of the time.
    if (!Poll.within(PROGRESS_INTERVAL, () -> load.tally().sent > 0)) {
      log.warn("no node has taken a call yet");
    }
    Stopwatch running = Stopwatch.createStarted();
    for (Duration left = duration; !left.isNegative(); left = duration.minus(running.elapsed())) {
      Uninterruptibles.sleepUninterruptibly(Comparators.min(left, PROGRESS_INTERVAL));
      Tally tally = load.tally();
      log.info(
          "height {}: {} calls sent, {} fulfilled", testnet.height(), tally.sent, tally.fulfilled);
    }
    return load.stop();
  }

  /** Sends no more, and waits a while for the outcomes of what was sent. */
  public Tally stop() {
    callers.forEach(LoadCaller::stop);
    finished.join();
    return tally();
  }

  private Tally tally() {
    return callers.stream().map(LoadCaller::tally).reduce(Tally::plus).orElseThrow();
  }
}
