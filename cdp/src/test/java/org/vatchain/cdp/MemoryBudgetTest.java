package org.vatchain.cdp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.cdp.runtime.Machine;
import org.vatchain.cdp.runtime.MemoryBudget;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.store.KeyValues;

/** When steps run and are committed, once they hold more than their budget. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MemoryBudgetTest {
  private static final int MEBIBYTE = 1 << 20;

  /** Stores as many bytes as its input says, and counts the steps that have done so. */
  private record Filler(KeyValues store, AtomicLong written) implements Machine<Integer, Long> {
    @Override
    public Codec<Integer> inputCodec() {
      return Codec.of(Integer.class);
    }

    @Override
    public Codec<Long> outputCodec() {
      return Codec.of(Long.class);
    }

    @Override
    public Long step(long step, Integer bytes) {
      store.set(Bytes.of("key " + step), Bytes.wrap(new byte[bytes]));
      written.incrementAndGet();
      return step;
    }

    @Override
    public long cost(Long output) {
      return 1;
    }

    @Override
    public void reset() {}

    @Override
    public void abort() {}
  }

  @TempDir Path home;
  private final MemoryBudget budget = new MemoryBudget(16 * MEBIBYTE, () -> false);
  private final Queue<Runnable> ahead = new ArrayDeque<>();
  private final AtomicLong written = new AtomicLong();

  @Test
  void workAheadStopsAtTheBudgetAndGoesOnAsStepsAreCollected() {
    HashedStore store = store("large");
    try (Cdp<Integer, Long> cdp = open(store)) {
      for (int step = 1; step <= 100; step++) {
        cdp.submitInput(step, 100_000);
      }
      runAhead();
      long first = written.get();
      assertThat(first).isBetween(35L, 45L);
      assertThat(store.committedStep()).isZero();

      assertThat(cdp.collectOutput(1).output()).isEqualTo(1);
      assertThat(store.committedStep()).isEqualTo(1);
      runAhead();
      assertThat(written.get()).isEqualTo(first + 1);

      for (int step = 2; step <= 100; step++) {
        assertThat(cdp.collectOutput(step).output()).isEqualTo(step);
        assertThat(store.uncommittedBytes()).isLessThan(9 * MEBIBYTE);
      }
      cdp.revert(0);
      assertThat(store.keyAfter(Bytes.EMPTY)).isNull();
    }
  }

  @Test
  void aSmallHolderRunsAheadBesideALargeOne() {
    try (Cdp<Integer, Long> large = open(store("large"));
        Cdp<Integer, Long> small = open(store("small"))) {
      for (int step = 1; step <= 100; step++) {
        large.submitInput(step, 100_000);
      }
      runAhead();
      written.set(0);
      for (int step = 1; step <= 100; step++) {
        small.submitInput(step, 10);
      }
      runAhead();

      assertThat(written).hasValue(100);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"collect", "revert", "close"})
  void aStepThatOutgrowsTheBudgetWaitsUntilItIsNeeded(String need) throws InterruptedException {
    try (Cdp<Integer, Long> cdp = open(store("huge"))) {
      cdp.submitInput(1, 20 * MEBIBYTE);
      Thread worker = new Thread(ahead.remove());
      worker.start();
      while (worker.isAlive() && worker.getState() != Thread.State.WAITING) {
        Thread.sleep(5);
      }
      assertThat(written).hasValue(0);

      switch (need) {
        case "collect" -> cdp.collectOutput(1);
        case "revert" -> cdp.revert(0);
        default -> cdp.close();
      }
      worker.join();
      assertThat(written).hasValue(1);
    }
  }

  private void runAhead() {
    while (!ahead.isEmpty()) {
      ahead.remove().run();
    }
  }

  private HashedStore store(String name) {
    return HashedStore.open(Disk.DURABLE, home.resolve(name), LocalCdp.ON_DEMAND);
  }

  private Cdp<Integer, Long> open(HashedStore store) {
    return new LocalCdp<>(store, new Filler(store, written), ahead::add, budget);
  }
}
