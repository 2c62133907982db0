package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.swingset.Bookkeeper.call;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.proto.v1.MsgDropHistory;
import org.vatchain.proto.v1.MsgUninstallBundle;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.UpgradeStyle;

/** What a vat or its callers pile up has a bound, or a way to free it. */
class FreeingTest {
  private Bookkeeper vat;
  private TestChain chain;

  @BeforeEach
  void start(@TempDir Path directory) {
    vat = new Bookkeeper(directory);
    chain = vat.chain;
  }

  @AfterEach
  void stop() {
    vat.close();
  }

  @Test
  void anUnansweredCallIsGivenUpAfterAWeek() {
    ByteString deposit = chain.sign(ALICE, call(ALICE, "deposit", "['hang', 0]", 5));
    chain.block(deposit);
    blockAfter(Duration.ofDays(7).minusMinutes(1));
    assertThat(chain.outcome(deposit, 0).getState()).isEqualTo(QueryOutcomeResponse.State.PENDING);
    blockAfter(Duration.ofDays(7));

    assertThat(chain.outcome(deposit, 0).getResult())
        .isEqualTo("the vat took the call, and gave no answer in 7 days");
    assertThat(vat.uistOf(VatName.addressOf(Bookkeeper.NAME))).isEqualTo(5);
  }

  @Test
  void aStorageNodeIsRemovedWithAllBelowIt() {
    for (String path : List.of("['a']", "['a', 'b', 'c']", "['ab', 'c']")) {
      chain.fulfil(ALICE, call(ALICE, "store", "[" + path + "]", 0));
    }
    assertThat(chain.fulfil(ALICE, call(ALICE, "remove", "[['a']]", 0))).isEqualTo("true");
    assertThat(chain.abci().storageChildren("published.bookkeeper")).containsExactly("ab");
    assertThat(chain.abci().storageChildren("published.bookkeeper.a.b")).isEmpty();

    chain.fulfil(ALICE, call(ALICE, "remove", "[['ab', 'c']]", 0));
    assertThat(chain.abci().storageChildren("")).isEmpty();
  }

  @Test
  void theOwnerDropsTheHistory() {
    MsgUpgrade replay =
        Bookkeeper.upgrade().toBuilder().setStyle(UpgradeStyle.UPGRADE_STYLE_REPLAY).build();
    MsgDropHistory.Builder drop = MsgDropHistory.newBuilder().setVat(Bookkeeper.NAME);
    chain.fulfil(ALICE, call(ALICE, "deposit", "['answer', 1]", 5));
    assertThat(chain.reject(ALICE, call(ALICE, "deposit", "['throw', 0]", 5))).isNotEmpty();
    assertThat(chain.reject(ALICE, call(ALICE, "act", "['recurse', 1]", 0))).isNotEmpty();
    assertThat(chain.run(ALICE, drop.setSender(ALICE.address().toString()).build()).getLog())
        .contains("unauthorized");
    chain.fulfil(AUTHORITY, replay);
    chain.fulfil(AUTHORITY, drop.setSender(AUTHORITY.address().toString()).build());

    assertThat(chain.reject(AUTHORITY, replay)).contains("keeps no history");
    assertThat(vat.total()).isEqualTo(5);
  }

  @Test
  void aVatOutlivesTheBundleThatItStartedFrom() {
    MsgUninstallBundle.Builder uninstall =
        MsgUninstallBundle.newBuilder().setBundleId(Bookkeeper.BUNDLE.id());
    assertThat(
            chain.run(ALICE, uninstall.setAuthority(ALICE.address().toString()).build()).getLog())
        .contains("unauthorized");
    chain.fulfil(AUTHORITY, uninstall.setAuthority(AUTHORITY.address().toString()).build());
    IntStream.range(0, 25).forEach(block -> chain.block());
    chain.restart(TestChain.CONFIG, Disk.DURABLE);

    assertThat(chain.reject(ALICE, call(ALICE, "act", "['recurse', 0]", 0))).contains("stack");
    assertThat(chain.reject(AUTHORITY, Bookkeeper.upgrade())).contains("bundle");
    assertThat(vat.starts()).isEqualTo(1);
    chain.fulfil(AUTHORITY, Bookkeeper.install());
    chain.fulfil(AUTHORITY, Bookkeeper.upgrade());
  }

  private void blockAfter(Duration wait) {
    long height = chain.height() + 1;
    chain
        .abci()
        .call(
            TestChain.blockAt(height, List.of()).toBuilder()
                .setTime(
                    Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + height + wait.toSeconds()))
                .build());
    chain.abci().commit();
  }
}
