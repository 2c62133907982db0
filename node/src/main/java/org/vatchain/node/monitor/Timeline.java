package org.vatchain.node.monitor;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.vatchain.app.chain.CommittedBlock;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.text.Text;

/** The latest blocks, each with a row of bars for each vat that it collected steps of. */
final class Timeline {
  static final int BLOCKS_MAX = 300;
  static final int BARS_MAX = 40_000;

  /** A block as the dashboard draws it. */
  record Block(
      long height,
      long timeMillis,
      String appHash,
      int txs,
      long deliveries,
      long computrons,
      long waiting,
      long pace,
      Span finalizing,
      Span committing,
      List<Row> rows) {
    private int bars() {
      return rows.stream().mapToInt(row -> row.bars().size()).sum();
    }
  }

  private final Deque<Block> blocks = new ArrayDeque<>();
  private int bars;
  private long startedMicros = Span.nowMicros();

  void add(CommittedBlock block) {
    keep(
        new Block(
            block.height(),
            block.timeMillis(),
            Text.hex(block.appHash()),
            block.txs(),
            block.output().deliveries(),
            block.output().computrons(),
            block.waiting(),
            block.pacePercent(),
            block.finalizing(),
            block.committing(),
            Row.of(block.steps())));
  }

  synchronized long startedMicros() {
    return startedMicros;
  }

  synchronized void startAfresh() {
    blocks.clear();
    bars = 0;
    startedMicros = Span.nowMicros();
  }

  synchronized List<Block> after(long height) {
    return blocks.stream().filter(block -> block.height() > height).toList();
  }

  private synchronized void keep(Block block) {
    blocks.add(block);
    bars += block.bars();
    while (blocks.size() > BLOCKS_MAX || bars > BARS_MAX) {
      bars -= blocks.remove().bars();
    }
  }
}
