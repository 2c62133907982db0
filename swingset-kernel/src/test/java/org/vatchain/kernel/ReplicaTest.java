package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;

/** Seeded traffic among Java vats, on replicas that differ in everything local. */
class ReplicaTest {
  private static final int VATS = 5;
  private static final int BLOCKS = 40;

  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void replicasAgreeAndEveryCountIsRight(int seed) throws IOException {
    Random random = new Random(seed);
    KernelParams params =
        new KernelParams(
            random.nextLong(5_000, 200_000),
            random.nextLong(1, 50_000),
            1 + random.nextInt(4),
            1 + random.nextInt(8),
            10_000_000,
            5 + random.nextInt(100),
            100);
    Action.Genesis genesis = Wanderer.genesis(VATS, params);
    KernelOptions restless = TestChain.withJavaVats(KernelOptions.parallel(3).withVatsOnlineMax(2));
    TestChain replica = new TestChain(home.resolve("replica"), restless, genesis);
    try (TestChain reference =
        new TestChain(
            home.resolve("reference"), TestChain.withJavaVats(KernelOptions.serial()), genesis)) {
      for (int block = 0; block < BLOCKS; block++) {
        List<Action> actions = traffic(random, block);
        reference.finalizeBlock(actions);
        reference.commit();
        reference.audit();

        replica = disturb(replica, random);
        replica.finalizeBlock(actions);
        replica.commit();
        assertThat(replica.output).isEqualTo(reference.output);
        assertThat(replica.hash).isEqualTo(reference.hash);
      }
    } finally {
      replica.close();
    }
  }

  /** A change to this hash is a change to the format of the kernel or of a vat. */
  @Test
  void theHashIsPinned() {
    Random random = new Random(1);
    KernelParams params = new KernelParams(50_000, 10_000, 2, 4, 10_000_000, 50, 100);
    try (TestChain chain =
        new TestChain(
            home, TestChain.withJavaVats(KernelOptions.serial()), Wanderer.genesis(VATS, params))) {
      IntStream.range(0, BLOCKS).forEach(block -> chain.finalizeBlock(traffic(random, block)));

      assertThat(chain.hash.hex())
          .isEqualTo("8975dab222103c86e99a61a305a1f0472cf4989aaf5d9d3c24c5a50a8f685f31");
    }
  }

  @Test
  void tablesReturnToTheirStartingSize() {
    Action.Genesis genesis = Wanderer.genesis(VATS, KernelParams.DEFAULT);
    try (TestChain chain =
        new TestChain(home, TestChain.withJavaVats(KernelOptions.parallel()), genesis)) {
      Audit before = chain.settle();
      for (int block = 0; block < 30; block++) {
        chain.block(
            new Action.CallRoot("act" + block, "w" + block % VATS, "act", "[" + block + ",8]"));
      }
      assertThat(chain.settle().objects()).isGreaterThan(before.objects());
      // A settled answer may be kept by its watcher, so it takes a few rounds.
      IntStream.range(0, 3 * VATS).forEach(i -> chain.callRoot("w" + i % VATS, "rest", "[]"));

      assertThat(chain.settle()).isEqualTo(before);
    }
  }

  private TestChain disturb(TestChain replica, Random random) throws IOException {
    switch (random.nextInt(8)) {
      case 0 -> replica.restart();
      case 1 -> {
        TestChain joined = replica.copyByArchives(home.resolve("joined" + replica.step));
        replica.close();
        return joined;
      }
      case 2 -> {
        // A block that the chain did not take, committed and then rolled back.
        long step = replica.step + 1;
        replica.kernel.submitInput(
            step,
            new Block(
                step,
                0,
                List.of(
                    new Action.Terminate("", "w1", "mistake"),
                    new Action.Deploy("", TestChain.spec("extra", new Code.Java("wanderer"))))));
        replica.kernel.commit(step, replica.kernel.collectOutput(step).hash());
        replica.kernel.revert(replica.step);
      }
      default -> {}
    }
    return replica;
  }

  static List<Action> traffic(Random random, int block) {
    List<Action> actions = new ArrayList<>();
    for (int count = random.nextInt(4); count > 0; count--) {
      String id = block + "." + count;
      String vat = "w" + random.nextInt(VATS);
      Code code = new Code.Java(random.nextInt(4) == 0 ? "stillborn" : "wanderer");
      actions.add(
          switch (random.nextInt(30)) {
            case 0 -> new Action.Terminate(id, vat, "enough");
            case 1, 2 -> new Action.Upgrade(id, vat, code, "{}", Action.UpgradeStyle.DURABLE);
            case 3 -> new Action.Upgrade(id, vat, code, "{}", Action.UpgradeStyle.REPLAY);
            case 4 -> new Action.Deploy(id, TestChain.spec("extra" + block, code));
            default -> new Action.CallRoot(id, vat, "act", "[" + random.nextInt() + ",5]");
          });
    }
    return actions;
  }
}
