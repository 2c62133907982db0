package org.vatchain.app.vstorage;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.store.KeyRange;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;

/** What took a vat many blocks to store must not all fall on the block that deletes it. */
class StorageWriterTest {
  private final State stored = new Overlay(new Nothing());
  private final StorageWriter writer = new StorageWriter(new Overlay(stored), new RemovalBudget());
  private final Events events = new Events();

  @Test
  void aBlockRemovesOnlySoManyNodesAndEachRequestSome() {
    for (int node = 0; node < 12 * 999; node++) {
      Vstorage.set(stored, StoragePath.parse("t" + node % 12 + ".n" + node), "x");
    }
    Vstorage.set(stored, StoragePath.parse("small.leaf"), "x");

    assertThat(IntStream.range(0, 12).filter(tree -> !writer.remove(StoragePath.parse("t" + tree))))
        .containsExactly(10, 11);
    assertThat(writer.remove(StoragePath.parse("small"))).isTrue();
    writer.finish(1, events);
    assertThat(events.toList()).hasSize(10 * 999 + 2 * 4 + 1);
  }

  @Test
  void theDataThatABlockDeletesIsNotHeldInMemory() {
    String mebibyte = "x".repeat(1 << 20);
    for (int node = 0; node < 64; node++) {
      Vstorage.set(stored, StoragePath.parse("large.n" + node), mebibyte);
    }
    long before = heapInUse();

    assertThat(writer.remove(StoragePath.parse("large"))).isTrue();

    assertThat(heapInUse() - before).isLessThan(32 << 20);
    writer.finish(1, events);
    assertThat(events.toList()).hasSize(64);
  }

  private static long heapInUse() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private record Nothing() implements StateView {
    @Override
    public @Nullable Bytes get(Bytes key) {
      return null;
    }

    @Override
    public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
      return List.of();
    }
  }
}
