package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;

class SchedulerTest {
  private static final KernelParams PARAMS =
      new KernelParams(1_000_000, 100_000, 4, 4, 100_000_000, 50, 100);

  @TempDir Path home;

  @Test
  void aBackgroundPhasesProgressCountsEveryStepBeforeTheOneThatRuns() {
    List<Long> tenths = new ArrayList<>();
    try (TestChain chain = start("serial", KernelOptions.serial())) {
      chain.block(burns("a", 8, 400));
      chain.block();
      Load.onBurn =
          () -> chain.kernel.progress().ifPresent(at -> tenths.add(Math.round(10 * at.share())));
      chain.block();

      assertThat(tenths).containsExactly(0L, 4L, 8L);
      assertThat(chain.kernel.progress()).isEmpty();
    } finally {
      Load.onBurn = () -> {};
    }
  }

  @Test
  void workGoesOnBetweenBlocksAndChangesNoHash() {
    List<String> route =
        IntStream.range(0, 100).mapToObj(i -> i % 2 == 0 ? "\"b\"" : "\"a\"").toList();
    Action chainOfCalls = new Action.CallRoot("relay", "a", "relay", "[20," + route + "]");
    Hash serialHash;
    int burnsOfSecondBlock;
    try (TestChain serial = start("serial", KernelOptions.serial())) {
      assertThat(serial.block(chainOfCalls).backlog()).isPositive();
      Load.BURNS.set(0);
      serial.block();
      burnsOfSecondBlock = Load.BURNS.get();
      serialHash = serial.hash;
    }

    try (TestChain parallel = start("parallel", KernelOptions.parallel())) {
      Load.BURNS.set(0);
      parallel.finalizeBlock(List.of(chainOfCalls));
      int burnsOfFirstBlock = Load.BURNS.get();
      parallel.commit();
      // Each of these calls is caused by the one before, so the kernel must be routing too.
      Instant deadline = Instant.now().plusSeconds(30);
      while (Load.BURNS.get() - burnsOfFirstBlock < burnsOfSecondBlock * 3 / 4) {
        assertThat(Instant.now()).isBefore(deadline);
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
      }
      parallel.block();

      assertThat(burnsOfSecondBlock).isGreaterThan(20);
      assertThat(parallel.hash).isEqualTo(serialHash);
    }
  }

  @Test
  void aSerialKernelRunsNothingAhead() {
    try (TestChain chain = start("serial", KernelOptions.serial())) {
      Load.BURNS.set(0);
      BlockOutput output = chain.block(burns("a", 20, 50));

      assertThat(output.backlog()).isPositive();
      assertThat(Load.BURNS.get()).isEqualTo(output.deliveries());
    }
  }

  @Test
  void aShortCallAcrossThreeVatsCompletesInItsOwnBlock() {
    try (TestChain chain = start("quiet", KernelOptions.parallel())) {
      chain.callRoot("b", "burn", "[20000]");
      long before = chain.step;

      assertThat(chain.callRoot("a", "relay", "[1,[\"b\",\"c\"]]")).isEqualTo("\"arrived\"");
      assertThat(chain.step).isEqualTo(before + 1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 900, 5000})
  void aVatThatBurnsItsWholeBudgetDelaysOthersByOneBlockAtMost(int thousands) {
    try (TestChain chain = start("busy", KernelOptions.parallel())) {
      chain.block(burns("d", 40_000 / thousands, thousands));
      chain.runUntil(output -> output.inboundLength() == 0 && output.backlog() < 45);
      long before = chain.step;

      assertThat(chain.callRoot("a", "relay", "[1,[\"b\",\"c\"]]")).isEqualTo("\"arrived\"");
      assertThat(chain.step).isLessThanOrEqualTo(before + 2);
      assertThat(chain.output.backlog()).isPositive();
    }
  }

  @Test
  void aBudgetMeasuresParallelTime() {
    try (TestChain one = start("one", KernelOptions.serial());
        TestChain three = start("three", KernelOptions.serial())) {
      one.block(burns("a", 16, 100));
      three.block(
          Stream.of("a", "b", "c")
              .flatMap(vat -> Arrays.stream(burns(vat, 16, 100)))
              .toArray(Action[]::new));

      assertThat(three.block().deliveries()).isEqualTo(3 * one.block().deliveries());
    }
  }

  @Test
  void oneVatsBacklogKeepsNoCallFromAnotherAndNoUpgradeFromItself() {
    try (TestChain chain = start("flooded", KernelOptions.serial())) {
      BlockOutput flooded = chain.block(burns("a", 2000, 500));
      long before = chain.step;

      chain.block(
          new Action.CallRoot("other", "b", "burn", "[1]"),
          new Action.Upgrade("up", "a", new Code.Java("load"), "{}", Action.UpgradeStyle.DURABLE));

      assertThat(flooded.backlog()).isGreaterThan(PARAMS.backlogMax());
      assertThat(chain.await("other")).isEqualTo("null");
      assertThat(chain.await("up")).isEqualTo("{\"incarnationNumber\":1}");
      assertThat(chain.step).isLessThanOrEqualTo(before + 3);
      assertThat(chain.output.backlog()).isGreaterThan(1900);
    }
  }

  @Test
  void newParametersApplyFromTheNextBlock() {
    try (TestChain chain = start("changed", KernelOptions.serial())) {
      chain.block(burns("a", 45, 100));
      KernelParams doubled = new KernelParams(2_000_000, 100_000, 4, 4, 100_000_000, 50, 100);

      assertThat(chain.block(new Action.SetParams(doubled)).deliveries()).isEqualTo(10);
      assertThat(chain.block().deliveries()).isEqualTo(19);
    }
  }

  @Test
  void aHugeVatIsEndedOverManyBlocksAndLeavesNothing() throws IOException {
    int keys = Integer.getInteger("vatchain.hugeVatKeys", 60_000);
    KernelParams params = KernelParams.DEFAULT;
    try (TestChain chain =
        new TestChain(
            home.resolve("huge"),
            Load.options(KernelOptions.parallel()),
            Load.genesis(params, true))) {
      for (int first = 0; first < keys; first += 10_000) {
        chain.callRoot("d", "hoard", "[" + first + ",10000,\"c\"]");
      }
      chain.runUntilIdle();
      long limit = (params.backgroundComputrons() + params.foregroundComputrons()) * params.lanes();

      assertThat(chain.block(new Action.Terminate("end", "d", "too large")).idle()).isFalse();
      chain.restart();
      try (TestChain joined = chain.copyByArchives(home.resolve("joined"))) {
        for (int block = 0; block < 5 || !chain.output.idle(); block++) {
          Action call = new Action.CallRoot("call" + block, "a", "burn", "[1]");
          assertThat(chain.block(call).computrons()).isLessThan(limit);
          assertThat(chain.output.reports())
              .contains(new Report.Settled("call" + block, true, "null"));
          joined.block(call);
          assertThat(joined.hash).isEqualTo(chain.hash);
        }
      }
      chain.answer(id -> new Action.Terminate(id, "c", "it holds the objects"));

      assertThat(chain.settle().keys()).isLessThan(80);
      assertThat(Directories.list(new KernelFiles(chain.home).vats())).hasSize(3);
    }
  }

  private TestChain start(String name, KernelOptions options) {
    return new TestChain(home.resolve(name), Load.options(options), Load.genesis(PARAMS, true));
  }

  private static Action[] burns(String vat, int count, int thousands) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Action.CallRoot(vat + i, vat, "burn", "[" + thousands + "]"))
        .toArray(Action[]::new);
  }
}
