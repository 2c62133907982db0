package org.vatchain.node.monitor;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.vatchain.cdp.Span;
import org.vatchain.kernel.api.BlockTrace;

/** When one vat ran the steps that one block collected. */
record Row(String vat, String name, List<Bar> bars) {
  /** A block keeps the rows of the vats that ran longest. */
  static final int ROWS_MAX = 64;

  /** A block with more steps than this draws several as one bar. */
  static final int BARS_PER_BLOCK_MAX = 1024;

  /**
   * Consecutive steps, and usually only one. There are many, so each travels as an array.
   *
   * @param busyMicros how much of the bar its steps took
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Bar(
      long startMicros,
      long micros,
      long busyMicros,
      long firstStep,
      int steps,
      boolean background,
      boolean faulted) {

    private static Bar of(List<BlockTrace.Step> steps) {
      BlockTrace.Step first = steps.get(0);
      long start = first.span().startMicros();
      return new Bar(
          start,
          Math.max(0, endMicros(steps) - start),
          Row.busyMicros(steps),
          first.step(),
          steps.size(),
          first.background(),
          steps.stream().anyMatch(step -> !step.output().outcome().counts()));
    }
  }

  static List<Row> of(List<BlockTrace.Step> steps) {
    List<List<BlockTrace.Step>> byVat =
        steps.stream()
            .filter(step -> !step.span().equals(Span.NONE))
            .collect(Collectors.groupingBy(BlockTrace.Step::vat))
            .values()
            .stream()
            .sorted(Comparator.comparingLong(Row::busyMicros).reversed())
            .limit(ROWS_MAX)
            .toList();
    int barsMax =
        steps.size() <= BARS_PER_BLOCK_MAX
            ? steps.size()
            : BARS_PER_BLOCK_MAX / Math.max(1, byVat.size());
    return byVat.stream().map(ofVat -> of(ofVat, barsMax)).toList();
  }

  private static Row of(List<BlockTrace.Step> steps, int barsMax) {
    BlockTrace.Step first = steps.get(0);
    List<Bar> bars = new ArrayList<>();
    // Each bar begins at least this long after the one before, but for the change of phase.
    long grainMicros =
        steps.size() <= barsMax
            ? Long.MIN_VALUE
            : (endMicros(steps) - first.span().startMicros()) / (barsMax - 1) + 1;
    int from = 0;
    for (int next = 1; next < steps.size() && bars.size() < barsMax - 1; next++) {
      BlockTrace.Step head = steps.get(from);
      BlockTrace.Step step = steps.get(next);
      if (step.span().startMicros() - head.span().startMicros() >= grainMicros
          || step.background() != head.background()) {
        bars.add(Bar.of(steps.subList(from, next)));
        from = next;
      }
    }
    bars.add(Bar.of(steps.subList(from, steps.size())));
    return new Row(first.vat().toString(), Steps.label(first.vatName()), bars);
  }

  private static long endMicros(List<BlockTrace.Step> steps) {
    Span last = steps.get(steps.size() - 1).span();
    return last.startMicros() + last.micros();
  }

  private static long busyMicros(List<BlockTrace.Step> steps) {
    return steps.stream().mapToLong(step -> step.span().micros()).sum();
  }
}
