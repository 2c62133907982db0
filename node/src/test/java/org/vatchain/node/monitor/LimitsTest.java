package org.vatchain.node.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.vatchain.app.chain.CommittedBlock;
import org.vatchain.app.testing.Traces;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.Span;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.node.home.DiskSpace;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.VatId;

/** What the monitor keeps does not grow with a chain's blocks, steps or vats. */
class LimitsTest {
  @Test
  void aLargeBlockIsDrawnInFewBarsThatAccountForEveryStep() {
    List<Row.Bar> bars = bars(Row.of(steps(20_000, 8)));

    assertThat(bars).hasSizeBetween(Row.BARS_PER_BLOCK_MAX / 2, Row.BARS_PER_BLOCK_MAX);
    assertThat(bars.stream().mapToLong(Row.Bar::steps).sum()).isEqualTo(20_000);
    assertThat(bars.stream().mapToLong(Row.Bar::busyMicros).sum())
        .isEqualTo(20_000 * Traces.STEP_MICROS);
    assertThat(bars(Row.of(steps(1000, 3)))).hasSize(1000);
    assertThat(Row.of(steps(20_000, 5000))).hasSize(Row.ROWS_MAX);
  }

  @Test
  void theTimelineDropsItsOldestBlocks() {
    Timeline timeline = new Timeline();
    IntStream.rangeClosed(1, 1000).forEach(at -> timeline.add(block(at, List.of(), List.of())));
    assertThat(timeline.after(0)).hasSize(Timeline.BLOCKS_MAX);
    assertThat(timeline.after(999)).extracting(Timeline.Block::height).containsExactly(1000L);

    List<BlockTrace.Step> steps = steps(1000, 4);
    IntStream.rangeClosed(1001, 1100).forEach(at -> timeline.add(block(at, steps, List.of())));
    assertThat(timeline.after(0)).hasSize(Timeline.BARS_MAX / steps.size());
  }

  @Test
  void onlyLivingAndLatelyBusyVatsHaveSeries() {
    Metrics metrics =
        new Metrics(
            new Health(
                () -> 0, Optional::empty, () -> new DiskSpace.Reading(0, false), Duration.ZERO));
    List<Report> changed =
        IntStream.rangeClosed(1, 500)
            .<Report>mapToObj(
                vat -> new Report.VatChanged(new VatId(vat), "a\"b", "", 0, 1, Hash.ZERO, 1, 3, 0))
            .toList();
    metrics.countSteps(block(1, List.of(), changed));
    metrics.countSteps(block(2, List.of(), List.of(new Report.VatEnded(new VatId(500), "", ""))));

    assertThat(new String(metrics.scrape(), UTF_8).lines())
        .filteredOn(line -> line.startsWith("vatchain_vat_queue_length"))
        .hasSize(Metrics.VATS_MAX - 1)
        .contains("vatchain_vat_queue_length{name=\"a\\\"b\",vat=\"v499\"} 3.0");
  }

  private static List<BlockTrace.Step> steps(int count, int vats) {
    Traces traces = new Traces();
    return IntStream.range(0, count)
        .mapToObj(i -> traces.step(1 + i % vats, new Delivery.Reap()))
        .toList();
  }

  private static List<Row.Bar> bars(List<Row> rows) {
    return rows.stream().flatMap(row -> row.bars().stream()).toList();
  }

  static CommittedBlock block(int height, List<BlockTrace.Step> steps, List<Report> said) {
    BlockOutput output = new BlockOutput(said, KernelParams.DEFAULT, 0, 0, true, steps.size(), 0);
    return new CommittedBlock(
        height, 0, Hash.ZERO, 0, 100, output, List.of(), steps, Span.NONE, Span.NONE);
  }
}
