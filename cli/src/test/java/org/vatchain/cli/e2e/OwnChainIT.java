package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.node.ScratchChain;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.node.Node;

/** The SDK's commands, on a chain that has its own prefix and coin. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OwnChainIT {
  private Shell shell;
  private Home home;
  private AppServer node;

  @BeforeAll
  void start(@TempDir Path directory) {
    shell = new Shell(directory);
    home = new Home(directory.resolve("default home"));
    for (String name : List.of("ann", "ben", "cy", "session")) {
      vatd("keys add " + name + " --keyring-backend test").ok();
    }
    // Before the node starts, since it shares this JVM and so its prefix.
    assertThat(vatd("keys show ann --address --prefix other").ok()).startsWith("other1");
    vatd("init --prefix shop --denom ushop --authority ann" + Shell.addresses(Shell.freePorts()))
        .ok();
    vatd("genesis add-account ann 1000000000000ushop").ok();
    vatd("genesis add-vat greeter", Vats.path("greeter.js")).ok();
    node = Node.startDev(home, AppConfig.read(home.appToml()), Duration.ofSeconds(1));
  }

  @AfterAll
  void stop() {
    node.close();
    shell.close();
    Naming.DEFAULT.adopt();
  }

  @Test
  void theKeyringAndTheCommandsFollowTheChain() {
    String ben = vatd("keys show ben --address").ok();
    String elsewhere = Address.bech32("agoric", Address.parse(ben).bytes().array());
    assertThat(ben).startsWith("shop1");
    assertThat(vatd("tx send " + elsewhere + " 1ushop --from ann").complaint())
        .contains("expected shop, got agoric");

    vatd("tx bank multi-send ann " + ben + " cy 11ushop --split").ok();
    assertThat(vatd("query bank balances ben").ok()).isEqualTo("5ushop");
    assertThat(vatd("query auth module-accounts").ok()).contains("fee_collector", "shop1");
  }

  @Test
  void twoOfThreeSignFromTheirOwnFiles() {
    vatd("keys add theirs --pubkey", vatd("keys show cy --pubkey").ok()).ok();
    vatd("keys add board --multisig ann,ben,theirs --multisig-threshold 2").ok();
    vatd("tx bank send ann board 1000000ushop").ok();
    assertThat(vatd("tx send ann 1ushop --from board").complaint()).contains("--generate-only");

    Path tx = saved("tx.json", "tx call greeter greet board --from board --generate-only");
    String number = vatd("query account board -o json").json().path("accountNumber").asText();
    Path ann = saved("ann.json", "tx sign --multisig board --from ann", tx);
    String offline =
        "tx sign --multisig board --from cy --offline --chain-id vatchain -a " + number;
    Path late = saved("late.json", offline + " -s 1", tx);
    Path cy = saved("cy.json", offline + " -s 0", tx);
    assertThat(vatd("tx multisign", tx, "board", ann).complaint()).contains("needs 2");
    assertThat(vatd("tx multisign", tx, "board", ann, late).complaint()).contains("another");

    Path signed = saved("signed.json", "tx multisign", tx, "board", ann, cy);
    String hash = vatd("tx broadcast -o json", signed).json().path("txHash").asText();
    assertThat(vatd("query tx " + hash).ok()).contains("code: 0");
    assertThat(vatd("query auth account board").ok()).contains("LegacyAminoPubKey", "threshold: 2");
  }

  @Test
  void aKeyWithNoCoinsCallsOneVatForItsGranter() {
    assertThat(
            vatd("tx authz grant session generic --msg-type /x --vat greeter --from ann")
                .complaint())
        .contains("--vat is not for a grant of the kind generic");
    vatd("tx authz grant session call --vat greeter --from ann").ok();
    vatd("tx feegrant grant ann session --period 1d --period-limit 100000ushop").ok();
    String sponsored = " --from session --fee-granter ann";

    assertThat(vatd("tx call greeter greet you --granter ann" + sponsored).ok()).contains("you");
    Path send = saved("send.json", "tx send cy 1ushop --from ann --generate-only");
    assertThat(vatd("tx authz exec" + sponsored, send).complaint())
        .contains("authorization not found");
    assertThat(vatd("query authz grants-by-grantee session").ok()).contains("vat: greeter");
    assertThat(vatd("query feegrant grant ann session").ok()).contains("period_can_spend");

    vatd("tx feegrant revoke ann session").ok();
    assertThat(vatd("tx call greeter greet you --granter ann" + sponsored).complaint())
        .contains("fee-grant not found");
  }

  @Test
  void anExportStartsAChainWithTheSameState(@TempDir Path other) {
    vatd("tx authz grant cy send --spend-limit 5ushop --expiration 2100-01-01T00:00:00Z --from ann")
        .ok();
    vatd("tx feegrant grant ann cy --spend-limit 5ushop").ok();
    Path file = saved("export.json", "export");
    JsonNode before = Json.parse("the export", TextFiles.read(file)).path("app_state");

    shell.quickVatd("init --genesis", file, "--home=" + other).ok();
    ScratchChain.start(new Home(other)).close();
    JsonNode after = shell.quickVatd("export --home=" + other).json().path("app_state");
    assertThat(
            List.of("bech32_prefix", "denom", "authority", "params", "auth", "authz", "feegrant"))
        .allSatisfy(key -> assertThat(after.get(key)).isNotNull().isEqualTo(before.get(key)));
    assertThat(after.at("/bank/supply")).isEqualTo(before.at("/bank/supply")).hasSize(1);
  }

  private Path saved(String name, String command, Object... more) {
    return shell.write(name, vatd(command, more).ok());
  }

  private Shell.Result vatd(String command, Object... more) {
    return shell.quickVatd(command, more);
  }
}
