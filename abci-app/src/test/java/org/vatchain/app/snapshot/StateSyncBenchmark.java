package org.vatchain.app.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.Hoarder;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.kernel.api.Code;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.SnapshotFile;

/** Measures export, restore and a block at two sizes. docs/performance.md has the command. */
class StateSyncBenchmark {
  private static final int VATS = 20;
  private static final int VALUES_PER_CALL = 250;
  private static final int TIMED_BLOCKS = 200;

  /** Serial, so that all of a block's work falls inside its FinalizeBlock. */
  private static final AppConfig CONFIG =
      TestChain.CONFIG.with(AppConfig.SNAPSHOT_INTERVAL, 0L).with(AppConfig.SERIAL, true);

  private record Cost(double seconds, double cpuSeconds) {
    static Cost of(Runnable work) {
      Duration before = cpuTime();
      Stopwatch wall = Stopwatch.createStarted();
      work.run();
      return new Cost(wall.elapsed().toNanos() / 1e9, cpuTime().minus(before).toNanos() / 1e9);
    }

    private static Duration cpuTime() {
      return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
  }

  @TempDir Path directory;
  private long seed;
  private long vatstoreBytes;

  @Test
  void measure() {
    assertThat(Runtime.getRuntime().maxMemory()).as("the heap").isLessThanOrEqualTo(512 << 20);
    Home home = new Home(directory.resolve("source"));
    TestChain.start(home.root(), CONFIG, genesis()).close();
    // The first round lets the compiler warm up.
    for (long megabytes : new long[] {30, 100, Long.getLong("megabytes", 1000)}) {
      try (TestChain chain = new TestChain(home.root(), CONFIG, Disk.DURABLE)) {
        while (vatstoreBytes < megabytes * 1_000_000) {
          addToEveryVat(chain, VALUES_PER_CALL);
        }
        timeBlocks(chain);
      }
      timeSnapshot(home);
    }
  }

  private void timeBlocks(TestChain chain) {
    List<Cost> costs = new ArrayList<>();
    for (int i = 0; i < TIMED_BLOCKS; i++) {
      costs.add(addToEveryVat(chain, 1));
    }
    Collections.sort(costs, Comparator.comparingDouble(Cost::seconds));
    report(
        "FinalizeBlock of %d writes: median %.1f ms, mean CPU %.1f ms",
        VATS,
        1000 * costs.get(TIMED_BLOCKS / 2).seconds,
        1000 * costs.stream().mapToDouble(Cost::cpuSeconds).average().orElseThrow());
  }

  private void timeSnapshot(Home home) {
    Snapshots source = new Snapshots(home);
    report("export", Cost.of(() -> source.export(CONFIG, 0)));
    SnapshotFile snapshot = source.store().get(source.store().heights().last());
    Manifest manifest = snapshot.manifest();
    report(
        "%d MB of state, %d MB compressed",
        manifest.stateBytes() / 1_000_000, manifest.compressedBytes() / 1_000_000);

    Home copy = new Home(directory.resolve("copy"));
    report("restore", Cost.of(() -> new Snapshots(copy).restore(snapshot, manifest.appHash())));
    try (TestChain restored = new TestChain(copy.root(), CONFIG, Disk.DURABLE)) {
      assertThat(restored.fulfil(BOB, BusyChain.call("hoarder0", "first", "[0]"))).hasSize(22);
    }
    Directories.delete(copy.root());
  }

  /** Runs one block, and gives the cost of its FinalizeBlock. */
  @CanIgnoreReturnValue
  private Cost addToEveryVat(TestChain chain, int values) {
    Message[] calls =
        IntStream.range(0, VATS)
            .mapToObj(
                vat -> BusyChain.call("hoarder" + vat, "add", List.of(seed++, values).toString()))
            .toArray(Message[]::new);
    ByteString tx = chain.sign(BOB, calls);
    long height = chain.height() + 1;
    Cost cost = Cost.of(() -> chain.abci().finalizeBlock(height, List.of(tx)));
    chain.abci().commit();
    assertThat(chain.outcome(tx, VATS - 1).getState())
        .isEqualTo(QueryOutcomeResponse.State.FULFILLED);
    vatstoreBytes += (long) VATS * values * Hoarder.VALUE_BYTES;
    return cost;
  }

  private static Genesis genesis() {
    Genesis genesis = TestChain.withParams("{\"foreground_computrons\": 10000000000}");
    for (int vat = 0; vat < VATS; vat++) {
      genesis = genesis.withVat(BusyChain.vat("hoarder" + vat, new Code.Java("hoarder")));
    }
    return genesis;
  }

  private void report(String what, Cost cost) {
    report(
        "%s: %.1f s, %.1f CPU s; %.0f MB/s, %.0f MB per CPU s",
        what,
        cost.seconds,
        cost.cpuSeconds,
        vatstoreBytes / 1e6 / cost.seconds,
        vatstoreBytes / 1e6 / cost.cpuSeconds);
  }

  @FormatMethod
  private void report(String format, Object... values) {
    System.out.println(
        vatstoreBytes / 1_000_000
            + " MB of vatstore: "
            + String.format(Locale.ROOT, format, values));
  }
}
