package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.golden.GoldenChain;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.UpgradeStyle;
import org.vatchain.proto.v1.Vat;

/** All that {@code chain} gives works in either language, and outlives upgrades on either side. */
class WorldTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "false, UPGRADE_STYLE_DURABLE",
    "false, UPGRADE_STYLE_REPLAY",
    "true, UPGRADE_STYLE_DURABLE"
  })
  void whatAVatWasGivenOutlivesUpgrades(boolean java, UpgradeStyle style) {
    try (Town town = new Town(directory)) {
      town.deploy(TestChain.ALICE, "friend");
      if (java) {
        MsgDeploy deploy = Careless.deployment(TestChain.AUTHORITY.address(), "own", "");
        town.chain.fulfil(TestChain.AUTHORITY, deploy.toBuilder().setJava("citizen").build());
        town.chain.block();
      } else {
        town.deploy(TestChain.ALICE, "own");
      }
      for (String vat : List.of("own", "friend")) {
        town.send(vat, "'chain', 'share', ['$self']");
      }
      town.keep("own", "peer", "'chain', 'lookup', ['friend']");
      town.keep("friend", "peer", "'chain', 'lookup', ['own']");
      town.keep("own", "timer", "'chain', 'getTimer', []");
      town.keep("own", "node", "'chain', 'getStorageNode', []");
      town.keep("own", "bare", "'node', 'makeChildNode', ['bare', {'sequence': false}]");
      town.raise("own", "");
      town.send("own", "'child.root', 'hear', ['before']");
      long alarm = town.chain.height() + 15;
      town.send(
          "own", "'timer', 'setWakeup', [" + (TestChain.GENESIS_SECONDS + alarm) + ", '$self']");

      town.upgrade("own", style);
      town.upgrade("friend", style);
      assertThat(town.send("own", "'child.adminNode', 'upgrade', ['$code', {'vatParameters': {}}]"))
          .isEqualTo("{'incarnationNumber':1}");
      assertThat(town.heard("own")).as("before the alarm").isEqualTo("[]");
      town.payer.runUntil(() -> town.chain.height() > alarm);

      town.send("own", "'peer', 'hear', ['by the old reference']");
      town.keep("friend", "again", "'chain', 'lookup', ['own']");
      town.send("friend", "'peer', 'hear', ['old']");
      town.send("friend", "'again', 'hear', ['new']");
      assertThat(town.heard("friend")).isEqualTo("['by the old reference']");
      assertThat(town.heard("own")).isEqualTo("['wake','old','new']");
      assertThat(town.send("own", "'child.root', 'heard', []")).isEqualTo("['before']");
      assertThat(town.send("own", "'admin', 'createVat', ['$code', {'vatParameters': {}}]"))
          .contains("root");
      assertThat(town.events("vat.", Town.call("own", "send", "'chain', 'emit', ['up', {'n': 1}]")))
          .containsExactly("vat.own type=up n=1 tx_hash=HASH msg_index~0");
      assertThat(
              town.events("state_change", Town.call("own", "send", "'bare', 'setValue', ['text']")))
          .singleElement()
          .asString()
          .endsWith("value~text");
      String caller = town.chain.fulfil(TestChain.BOB, Town.call("own", "whoAmI", ""));
      assertThat(Json.parse("the result", caller).path("deadline").asLong())
          .isEqualTo(TestChain.GENESIS_SECONDS + town.chain.height() + 10);

      town.chain.run(
          TestChain.BOB, TestChain.send(TestChain.BOB, VatName.addressOf("own"), "9ubld"));
      String fund = "'chain', 'fund', [[{'denom': 'ubld', 'amount': '9'}]]";
      if (java) {
        // Only the authority deploys Java vats.
        assertThat(town.refusal("own", fund)).startsWith("EXEMPT");
      } else {
        assertThat(town.events("vat_fund", Town.call("own", "send", fund)))
            .containsExactly("vat_fund vat=own amount=9ubld");
      }
    }
  }

  @Test
  void aVatOfTheFirstReleaseHasItAllOnceUpgraded() throws IOException {
    GoldenChain golden = GoldenChain.unpack("0.1.0", directory);
    AppConfig config = TestChain.CONFIG.with(AppConfig.UPGRADE_HEIGHT, golden.height() + 1);
    try (Town town = new Town(new TestChain(golden.home().root(), config, Disk.DURABLE))) {
      town.upgrade("second", UpgradeStyle.UPGRADE_STYLE_DURABLE);
      town.raise("second", "");
      // The calls in its history have no height or time.
      town.upgrade("java-counter", UpgradeStyle.UPGRADE_STYLE_REPLAY);

      assertThat(town.childrenOf("second"))
          .extracting(Vat::getBundleId)
          .containsExactly(Town.BUNDLE.id());
      assertThat(town.events("vat.", Town.call("second", "send", "'chain', 'emit', ['up']")))
          .hasSize(1);
    }
  }
}
