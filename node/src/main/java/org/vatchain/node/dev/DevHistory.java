package org.vatchain.node.dev;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.vatchain.cdp.BadInput;

/** The dev chain's latest blocks and transactions, in bounded memory. A restart forgets them. */
public final class DevHistory {
  private static final long BYTES_MAX = 64 << 20;
  private static final int BLOCK_OVERHEAD_BYTES = 1000;

  private final NavigableMap<Long, DevBlock> blocks = new TreeMap<>();
  private final Map<ByteString, DevBlock.Entry> txs = new HashMap<>();
  private long bytes;

  synchronized void add(DevBlock block) {
    blocks.put(block.height(), block);
    block.txs().forEach(tx -> txs.put(tx.hash(), tx));
    bytes += weight(block);
    while (bytes > BYTES_MAX && blocks.size() > 1) {
      DevBlock oldest = blocks.pollFirstEntry().getValue();
      oldest.txHashes().forEach(txs::remove);
      bytes -= weight(oldest);
    }
    notifyAll();
  }

  synchronized void replaceWith(List<DevBlock> saved) {
    blocks.clear();
    txs.clear();
    bytes = 0;
    saved.forEach(this::add);
  }

  /** Oldest first. */
  public synchronized List<DevBlock> blocks() {
    return List.copyOf(blocks.values());
  }

  synchronized Optional<DevBlock> latest() {
    return Optional.ofNullable(blocks.lastEntry()).map(Map.Entry::getValue);
  }

  public synchronized DevBlock earliest() {
    return block(blocks.isEmpty() ? 0 : blocks.firstKey());
  }

  /** A height of 0 is the latest. The refusals are CometBFT's. */
  public synchronized DevBlock block(long height) {
    DevBlock latest = latest().orElseThrow(() -> new BadInput("there is no block yet"));
    DevBlock block = height == 0 ? latest : blocks.get(height);
    if (block != null) {
      return block;
    }
    throw new BadInput(
        height > latest.height()
            ? "height %s must be less than or equal to the current blockchain height %s"
                .formatted(height, latest.height())
            : "height %s is not available, lowest height is %s"
                .formatted(height, blocks.firstKey()));
  }

  public synchronized Optional<DevBlock.Entry> tx(ByteString hash) {
    return Optional.ofNullable(txs.get(hash));
  }

  public synchronized Optional<DevBlock.Entry> awaitTx(ByteString hash, Duration patience)
      throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    while (!txs.containsKey(hash) && waited.elapsed().compareTo(patience) < 0) {
      TimeUnit.NANOSECONDS.timedWait(this, patience.minus(waited.elapsed()).toNanos());
    }
    return tx(hash);
  }

  /** Oldest first. */
  public List<DevBlock.Entry> findTxs(EventQuery query) {
    return blocks().stream()
        .flatMap(block -> block.txs().stream())
        .filter(tx -> query.finds(tx.place(), tx.result().getEventsList()))
        .toList();
  }

  /** Oldest first. */
  public List<DevBlock> findBlocks(EventQuery query) {
    return blocks().stream()
        .filter(
            block ->
                query.finds(
                    ImmutableListMultimap.of("block.height", Long.toString(block.height())),
                    block.results().getEventsList()))
        .toList();
  }

  /** Pages count from 1, and the first is there even if it is empty. */
  public static <T> List<T> page(List<T> found, long page, int size, boolean descending) {
    List<List<T>> pages = Lists.partition(descending ? Lists.reverse(found) : found, size);
    int count = Math.max(1, pages.size());
    if (page < 1 || page > count) {
      throw new BadInput("page should be within [1, %s] range, given %s".formatted(count, page));
    }
    return pages.isEmpty() ? List.of() : pages.get((int) page - 1);
  }

  private static long weight(DevBlock block) {
    return BLOCK_OVERHEAD_BYTES
        + block.block().getSerializedSize()
        + 4L * block.results().getSerializedSize();
  }
}
