package org.vatchain.cdp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.cdp.runtime.Machine;
import org.vatchain.cdp.runtime.MemoryBudget;
import org.vatchain.cdp.store.HashedStore;

/** A collector leaves a step that is sure to cost too much, and comes back for it. */
@Timeout(30)
class LongStepTest {
  private static final long MILLION = 1_000_000;

  /** Reports ten million, waits to be let go, and then costs what its input says. */
  private record Dawdler(CountDownLatch letGo) implements Machine<Long, Long> {
    @Override
    public Codec<Long> inputCodec() {
      return Codec.of(Long.class);
    }

    @Override
    public Codec<Long> outputCodec() {
      return Codec.of(Long.class);
    }

    @Override
    public Long step(long step, Long cost) {
      StepProgress.reach(10 * MILLION);
      Uninterruptibles.awaitUninterruptibly(letGo);
      return cost;
    }

    @Override
    public long cost(Long output) {
      return output;
    }

    @Override
    public void reset() {}

    @Override
    public void abort() {
      letGo.countDown();
    }
  }

  private final CountDownLatch letGo = new CountDownLatch(1);

  @TempDir Path home;

  @Test
  void theAnswerIsTheSameWhileItRunsAndOnceItHasEnded() {
    try (LocalCdp<Long, Long> cdp = open(task -> new Thread(task).start())) {
      cdp.submitInput(1, 20 * MILLION);
      while (cdp.progress(1) == 0) {
        Thread.onSpinWait();
      }
      assertThat(cdp.collectWithin(1, 5 * MILLION, false, LocalCdp.ON_DEMAND)).isEmpty();

      letGo.countDown();
      assertThat(cdp.collectWithin(1, 20 * MILLION - 1, false, LocalCdp.ON_DEMAND)).isEmpty();
      assertThat(cdp.collectWithin(1, 5 * MILLION, false, LocalCdp.ON_DEMAND)).isEmpty();
      assertThat(cdp.collectWithin(1, 20 * MILLION, false, LocalCdp.ON_DEMAND))
          .map(Cdp.Collected::output)
          .contains(20 * MILLION);
    }
  }

  @Test
  void aStepThatCostsLessThanItReportedEndsTheRuntime() {
    try (LocalCdp<Long, Long> cdp = open(LocalCdp.ON_DEMAND)) {
      letGo.countDown();
      cdp.submitInput(1, MILLION);

      assertThatThrownBy(() -> cdp.collectOutput(1)).hasMessageContaining("less than it had");
    }
  }

  private LocalCdp<Long, Long> open(Executor ahead) {
    HashedStore store = HashedStore.open(Disk.DURABLE, home, LocalCdp.ON_DEMAND);
    return new LocalCdp<>(store, new Dawdler(letGo), ahead, MemoryBudget.unlimited());
  }
}
