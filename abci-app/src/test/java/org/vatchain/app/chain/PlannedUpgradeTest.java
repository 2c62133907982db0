package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HeightList;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.testing.Releases;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.notes.BoardGrpc;
import org.vatchain.proto.notes.NoteRequest;
import org.vatchain.proto.upgrade.MsgCancelUpgrade;
import org.vatchain.proto.upgrade.MsgSoftwareUpgrade;
import org.vatchain.proto.upgrade.QueryAppliedPlanRequest;
import org.vatchain.proto.upgrade.QueryCurrentPlanRequest;
import org.vatchain.proto.upgrade.QueryCurrentPlanResponse;
import org.vatchain.proto.upgrade.QueryGrpc;

/** A plan takes a chain from today's release to one that exists only in tests. */
class PlannedUpgradeTest {
  private static final long HEIGHT = 5;
  private static final String PLAN = Releases.NEXT.planName();

  @TempDir Path directory;
  private TestChain chain;

  @BeforeEach
  void plan() {
    chain = TestChain.start(directory);
    assertThat(chain.run(AUTHORITY, Releases.plan(PLAN, HEIGHT)).getLog()).isEmpty();
  }

  @AfterEach
  void stop() {
    chain.close();
  }

  @Test
  void theOldReleaseStopsThereAndTheNewOneGoesOn() throws IOException {
    assertThat(currentPlan().getPlan().getHeight()).isEqualTo(HEIGHT);
    assertThat(chain.fulfil(ALICE, TestChain.call(ALICE, "count", "[]").build())).isEqualTo("1");
    runToThePlan();
    assertThatThrownBy(chain.node()::await)
        .hasMessage("UPGRADE \"v9.0.0\" NEEDED at height: 5: start that release on this home");
    assertThat(Files.readString(chain.home().upgradeInfo()))
        .isEqualTo(
            "{\"name\":\"v9.0.0\",\"time\":\"0001-01-01T00:00:00Z\",\"height\":5,\"info\":\"\"}");

    chain.restart(CONFIG, TestChain.running(Releases.NEXT));
    assertThat(chain.abci().info().getAppVersion()).isEqualTo(Version.APP);
    assertThat(chain.block().getConsensusParamUpdates().getVersion().getApp())
        .isEqualTo(Version.APP + 1);
    assertThat(chain.abci().info().getAppVersion()).isEqualTo(Version.APP + 1);
    assertThat(chain.block().hasConsensusParamUpdates()).isFalse();
    assertThat(currentPlan().hasPlan()).isFalse();
    assertThat(appliedHeight()).isEqualTo(HEIGHT);
    NoteRequest note = NoteRequest.newBuilder().setAuthor(AUTHORITY.address().toString()).build();
    assertThat(chain.abci().query(BoardGrpc.getNoteMethod(), note, 0).getText())
        .isEqualTo("migrated from 2");
    assertThat(chain.fulfil(ALICE, TestChain.call(ALICE, "count", "[]").build())).isEqualTo("2");
    assertThat(chain.run(AUTHORITY, Releases.plan(PLAN, 99)).getLog())
        .contains("has already been completed");

    assertThatThrownBy(() -> chain.restart(CONFIG, TestChain.running(Release.CURRENT)))
        .hasMessageContaining("app version 3, from a later release");
  }

  @Test
  void theNewReleaseRefusesToStartEarlyEvenIfItIsGivenAHeight() {
    assertThatThrownBy(
            () ->
                chain.restart(
                    CONFIG.with(AppConfig.UPGRADE_HEIGHT, 3L), TestChain.running(Releases.NEXT)))
        .hasMessageEndingWith("Run the earlier release until it stops for the plan, at height 5");
  }

  @Test
  void aCancelledPlanStopsNothing() {
    chain.run(
        AUTHORITY,
        MsgCancelUpgrade.newBuilder().setAuthority(AUTHORITY.address().toString()).build());
    passThePlan();
  }

  @Test
  void operatorsCanAgreeToSkipAPlanThatHasStoppedThem() {
    runToThePlan();
    chain.restart(CONFIG.with(AppConfig.SKIPPED_UPGRADES, HeightList.parse("2, 5")), Disk.DURABLE);
    passThePlan();
  }

  @Test
  void aPlanThatIsNotValidLeavesTheLastOne() {
    MsgSoftwareUpgrade valid = Releases.plan("other", 99);
    ExecTxResult stranger =
        chain.run(ALICE, valid.toBuilder().setAuthority(ALICE.address().toString()).build());
    assertThat(stranger.getCodespace() + stranger.getCode()).isEqualTo("upgrade6");
    MsgSoftwareUpgrade.Builder timed = valid.toBuilder();
    timed.getPlanBuilder().setTime(Timestamps.fromSeconds(1));
    List<ByteString> txs = new ArrayList<>();
    for (Message refused :
        List.of(
            timed.build(),
            Releases.plan("", 99),
            Releases.plan("past", 3),
            Releases.plan("n".repeat(141), 99))) {
      txs.add(TestChain.sign(AUTHORITY, 1 + txs.size(), refused));
    }
    assertThat(chain.abci().block(txs).getTxResultsList())
        .hasSize(4)
        .allMatch(result -> result.getCode() == 18);
    assertThat(currentPlan().getPlan().getName()).isEqualTo(PLAN);
  }

  private void runToThePlan() {
    while (chain.height() < HEIGHT - 1) {
      chain.block();
    }
    assertThatThrownBy(chain::block).hasMessageContaining("NEEDED at height: 5");
  }

  private void passThePlan() {
    while (chain.height() <= HEIGHT) {
      chain.block();
    }
    assertThat(currentPlan().hasPlan()).isFalse();
    assertThat(appliedHeight()).isZero();
    assertThat(chain.abci().info().getAppVersion()).isEqualTo(Version.APP);
  }

  private QueryCurrentPlanResponse currentPlan() {
    return chain
        .abci()
        .query(QueryGrpc.getCurrentPlanMethod(), QueryCurrentPlanRequest.getDefaultInstance(), 0);
  }

  private long appliedHeight() {
    return chain
        .abci()
        .query(
            QueryGrpc.getAppliedPlanMethod(),
            QueryAppliedPlanRequest.newBuilder().setName(PLAN).build(),
            0)
        .getHeight();
  }
}
