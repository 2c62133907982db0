package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.release.Keepers;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.testing.Forgeries;
import org.vatchain.app.testing.Releases;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.upgrade.MsgSoftwareUpgrade;

/** A transaction that trips up a check is refused, and the node goes on. */
class ForgedTransactionsTest {
  private static final ByteString SEND =
      Forgeries.of(List.of(TestChain.send(AUTHORITY, BOB.address(), "1ubld")));

  @TempDir Path directory;

  @Test
  void aTimeThatAminoCannotWriteIsRefusedInABlockToo() {
    MsgSoftwareUpgrade.Builder plan = Releases.plan("v9.0.0", 100).toBuilder();
    plan.getPlanBuilder().getTimeBuilder().setSeconds(Long.MAX_VALUE);
    ByteString tx = Forgeries.of(List.of(plan.build()));
    try (TestChain chain = TestChain.start(directory)) {
      assertThat(chain.abci().check(tx).getLog())
          .isEqualTo("a time is out of range: tx parse error");
      assertThat(chain.block(tx).getTxResults(0).getCode()).isEqualTo(2);
    }
  }

  @Test
  void aBugInACheckOnlyRefuses() {
    try (TestChain chain =
        startWithCheck(
            () -> {
              throw new IllegalStateException("a planted bug");
            })) {
      assertThat(chain.abci().check(SEND).getLog()).startsWith("the checks failed");
      chain.block();
      assertThat(chain.height()).isEqualTo(2);
    }
  }

  @Test
  void aSlowCheckDelaysNoCommit() {
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch committed = new CountDownLatch(1);
    AtomicBoolean sawCommit = new AtomicBoolean();
    Runnable slow =
        () -> {
          begun.countDown();
          sawCommit.set(Uninterruptibles.awaitUninterruptibly(committed, Duration.ofSeconds(20)));
        };
    try (TestChain chain = startWithCheck(slow)) {
      CompletableFuture<ExecTxResult> checked =
          CompletableFuture.supplyAsync(() -> chain.node().chain().mempool().check(SEND, false));
      Uninterruptibles.awaitUninterruptibly(begun);
      chain.block();
      committed.countDown();
      assertThat(checked.join().getCode()).isEqualTo(4);
      assertThat(sawCommit).isTrue();
    }
  }

  private TestChain startWithCheck(Runnable check) {
    List<Function<Keepers, AppModule>> modules = new ArrayList<>(Release.CURRENT.modules());
    modules.add(app -> new Checker(check));
    Release release = new Release(Version.RELEASE, Version.APP, modules);
    return TestChain.start(directory, CONFIG, TestChain.GENESIS, TestChain.running(release));
  }

  private record Checker(Runnable check) implements AppModule {
    @Override
    public String name() {
      return "checker";
    }

    @Override
    public void register(Registry registry) {
      registry.ante(AnteStep.Stage.FORM, (tx, environment, context) -> check.run());
    }
  }
}
