package org.vatchain.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.golden.GoldenChain;
import org.vatchain.app.release.Version;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.client.keys.Keyring;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.forensics.Verifier;

/** What a node makes of the golden home, which release 0.1.0 left. */
class EarlierHomeTest {
  @TempDir Path directory;
  private GoldenChain golden;
  private Home home;

  @BeforeEach
  void unpack() throws IOException {
    golden = GoldenChain.unpack("0.1.0", directory);
    home = golden.home();
  }

  @Test
  void itsSettingsGenesisAndKeysOpen() {
    assertThat(AppConfig.read(home.appToml()).get(AppConfig.SNAPSHOT_INTERVAL)).isEqualTo(1000);
    assertThat(GenesisDocument.read(home.genesisJson()).appState().vats())
        .extracting(VatSpec::name)
        .containsExactly("keeper", "java-counter");
    Keyring keyring = new Keyring(home.root());
    assertThat(keyring.get("bob").encrypted()).isTrue();
    assertThat(keyring.names())
        .hasSize(3)
        .allSatisfy(
            name ->
                assertThat(
                        new PrivateKey(
                                keyring.get(name).unlock(() -> GoldenChain.PASSPHRASE).array())
                            .address())
                    .isEqualTo(TestChain.key(name).address()));
    assertThat(Verifier.verify(home).faults()).isEmpty();
  }

  @Test
  void aGenesisOfALaterReleaseIsRefused() {
    String later =
        TextFiles.read(home.genesisJson()).replaceFirst("\"app\" *: \"1\"", "\"app\": \"99\"");
    assertThatThrownBy(() -> GenesisDocument.parse("genesis.json", later))
        .hasMessageContaining("it is for app version 99");
  }

  @Test
  void aValidatorWithOverTwoThirdsOfThePowerMigratesByItself() {
    try (TestChain chain = startNode()) {
      assertThat(chain.block().getConsensusParamUpdates().getVersion().getApp())
          .isEqualTo(Version.APP);
    }
  }

  @Test
  void anyOtherNodeMustBeGivenTheHeight() throws IOException {
    Files.delete(home.config().resolve("priv_validator_key.json"));
    new CometHome(home).createKeys();
    assertThatThrownBy(this::startNode).hasMessageContaining("--upgrade-height 29");
  }

  @Test
  void soMustALoneValidatorWhoseLaterBlocksAreDecided() throws IOException {
    Files.writeString(home.data().resolve("priv_validator_state.json"), "{\"height\": \"30\"}");
    assertThatThrownBy(this::startNode).hasMessageContaining("--upgrade-height");
  }

  @Test
  void aDevChainMigratesByItself() {
    try (AppServer dev = Node.startDev(home, TestChain.CONFIG, Duration.ofMinutes(1))) {
      assertThat(dev.chain().tip().height()).isEqualTo(golden.height() + 1);
      assertThat(dev.chain().tip().appVersion()).isEqualTo(Version.APP);
    }
  }

  private TestChain startNode() {
    return new TestChain(
        home.root(),
        TestChain.CONFIG,
        Disk.DURABLE,
        (own, config, disk) -> Node.start(own, config));
  }
}
