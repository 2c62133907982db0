package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.Home;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUninstallBundle;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.sync.SnapshotFile;

/** What a deployed vat makes through vatAdmin is its own to pay for, and costs nobody else. */
class ChildVatsTest {
  private static final String CREATE = "'admin', 'createVat', ['$code', {'vatParameters': {}}]";

  @TempDir Path directory;
  private Town town;

  @BeforeEach
  void start() {
    town = new Town(directory.resolve("first"));
    town.deploy(ALICE, "parent");
    town.raise("parent", ", 'name': 'teller'");
  }

  @AfterEach
  void stop() {
    town.close();
  }

  @Test
  void aChildIsBilledToItsParentWhoeverAsksForIt() {
    town.deploy(AUTHORITY, "exempt");
    town.send("parent", "'chain', 'share', ['$self']");
    town.keep("exempt", "peer", "'chain', 'lookup', ['parent']");
    town.send("exempt", "'chain', 'share', ['$self']");
    town.keep("parent", "peer", "'chain', 'lookup', ['exempt']");
    town.keep("exempt", "own", "'chain', 'getVatAdmin', []");
    town.send("parent", "'peer', 'take', ['admin', '$admin']");
    town.send("parent", "'peer', 'take', ['code', '$code']");
    town.send("exempt", "'peer', 'take', ['admin', '$own']");
    town.send("exempt", CREATE);
    town.send("parent", CREATE);

    assertThat(Iterables.concat(town.childrenOf("parent"), town.childrenOf("exempt")))
        .extracting(child -> child.getName() + " " + child.getFunds().getPayer())
        .containsExactly("parent.teller parent", "parent.dynamic parent", "exempt.dynamic parent");
  }

  @Test
  void theServiceInstallsNothingAndKeepsNoBundleInstalled() {
    assertThat(town.refusal("parent", "'admin', 'createVat', [{'moduleFormat': 'endoZipBase64'}]"))
        .contains("requires a bundlecap");
    assertThat(town.refusal("parent", "'admin', 'createVat', ['$code', {'critical': true}]"))
        .contains("critical");
    assertThat(town.refusal("parent", "'admin', 'createVatByName', ['teller']"))
        .contains("no bundle is named");
    assertThat(town.refusal("parent", "'admin', 'getCriticalVatKey', []")).contains("no method");
    assertThat(town.chain.reject(BOB, Town.call("parent", "readBundle", "'code'"))).isNotEmpty();

    town.chain.fulfil(AUTHORITY, uninstall());
    assertThat(town.refusal("parent", CREATE)).contains("not yet installed");
    assertThat(town.send("parent", "'child.root', 'heard', []")).isEqualTo("[]");

    String await = "'later', 'admin', 'waitForBundleCap', ['" + Town.BUNDLE.id() + "']";
    town.chain.run(BOB, Town.call("parent", "keep", await));
    town.chain.fulfil(AUTHORITY, Town.install(Town.BUNDLE));
    town.chain.block();
    town.send("parent", CREATE.replace("$code", "$later"));
    town.chain.fulfil(AUTHORITY, uninstall());
  }

  @Test
  void aParentHasOnlySoManyChildrenAndMetersAndTheyEndWithIt() {
    town.payer.fund("parent", "2000000ubld");
    town.deploy(BOB, "other");
    town.raise("other", "");
    post("1001, 'admin', 'createUnlimitedMeter', []");
    post("1000, " + CREATE);
    town.payer.runUntil(() -> town.heard("parent").contains("children"));
    assertThat(town.heard("parent"))
        .isEqualTo(
            "['there are 1000 meters, which is the limit; close some','a vat may have 1000 living children']");
    town.keep("other", "meter", "'admin', 'createUnlimitedMeter', []");
    assertThat(town.chain.reject(AUTHORITY, uninstall())).contains("about to start");

    town.chain.fulfil(ALICE, terminate(ALICE, "parent"));
    town.payer.runUntil(() -> town.childrenOf("parent").isEmpty());
    town.payer.runUntil(
        () ->
            town.chain.settle(AUTHORITY, uninstall()).getState()
                == QueryOutcomeResponse.State.FULFILLED);
    assertThat(town.childrenOf("other")).hasSize(1);
    try (StoreView state = town.chain.node().chain().view(0)) {
      assertThat(Billing.ACCOUNTS.get(state, Bytes.of("parent")).bytes()).isZero();
      Books.assertThatAllCreditWasPaidFor(state);
    }
  }

  @Test
  void noChildIsBornOnCreditAndOneThatIsPausedEndsAtOnce() {
    town.deploy(AUTHORITY, "guardian");
    town.send("guardian", "'chain', 'share', ['$self']");
    town.keep("parent", "peer", "'chain', 'lookup', ['guardian']");
    town.send("parent", "'peer', 'take', ['child', '$child']");
    int left = Coins.parse(town.payer.funds("parent").getLeft()).amountOf("ubld").intValueExact();
    post("900, " + CREATE);
    town.payer.runUntil(() -> town.payer.isPaused("parent"));

    // A birth takes 500, and the call brings up to 30,000.
    assertThat(town.childrenOf("parent"))
        .hasSizeBetween(100, 1 + (left + 30_000) / 500)
        .hasSizeLessThan(900);

    town.chain.fulfil(BOB, Town.call("guardian", "post", "1, 'child.root', 'heard', []"));
    town.send("guardian", "'child.adminNode', 'terminateWithFailure', ['enough']");
    assertThat(town.heard("guardian")).isEqualTo("['vat terminated']");
  }

  @Test
  void theCauseOfAFailedUpgradeIsOnTheChildsConsole() {
    // With no parameters, the new code has none to take apart.
    assertThat(town.refusal("parent", "'child.adminNode', 'upgrade', ['$code']"))
        .contains("vat-upgrade failure");

    String child = town.childrenOf("parent").get(0).getId();
    assertThat(town.chain.node().chain().announcer().consoles().recent(child, 0).getLinesList())
        .anyMatch(line -> line.getText().startsWith("an upgrade failed: TypeError"));
  }

  @Test
  void theOwnerAloneEndsAChildThatWasLost() {
    String child = town.childrenOf("parent").get(0).getId();
    assertThat(town.chain.run(BOB, terminate(BOB, child)).getLog()).contains("unauthorized");
    assertThat(town.events("vat_ended", town.chain.sign(ALICE, terminate(ALICE, child))))
        .singleElement()
        .asString()
        .contains("vat=parent.teller");
  }

  @Test
  void busyChildrenHoldUpNobodyAndAJoinerCarriesThemOn() {
    town.payer.fund("parent", "2000000ubld");
    town.deploy(BOB, "quiet");
    post("100, " + CREATE);
    QueryOutcomeResponse outcome = town.chain.settle(BOB, Town.call("quiet", "count", "20"));
    assertThat(outcome.getSettledHeight() - outcome.getQueuedHeight()).isLessThanOrEqualTo(1);
    assertThat(town.childrenOf("parent"))
        .filteredOn(child -> child.getStep() == 0)
        .hasSizeGreaterThan(4);

    town.chain.close();
    Home joined = new Home(directory.resolve("joiner"));
    SnapshotFile snapshot = new Snapshots(town.chain.home()).export(TestChain.CONFIG, 0);
    new Snapshots(joined).restore(snapshot, snapshot.manifest().appHash());
    try (TestChain first = new TestChain(town.chain.home().root(), TestChain.CONFIG, Disk.DURABLE);
        TestChain joiner = new TestChain(joined.root(), TestChain.CONFIG, Disk.DURABLE)) {
      for (int block = 0; block < 2; block++) {
        assertThat(joiner.block()).isEqualTo(first.block());
      }
    }
  }

  private void post(String message) {
    town.chain.fulfil(BOB, Town.call("parent", "post", message));
  }

  private static MsgTerminate terminate(PrivateKey sender, String vat) {
    return MsgTerminate.newBuilder().setSender(sender.address().toString()).setVat(vat).build();
  }

  private static MsgUninstallBundle uninstall() {
    return MsgUninstallBundle.newBuilder()
        .setAuthority(AUTHORITY.address().toString())
        .setBundleId(Town.BUNDLE.id())
        .build();
  }
}
