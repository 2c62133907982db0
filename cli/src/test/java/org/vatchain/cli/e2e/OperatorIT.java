package org.vatchain.cli.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.Poll;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometRpc;
import org.vatchain.proto.tx.GetTxRequest;
import org.vatchain.proto.tx.GetTxResponse;
import org.vatchain.xs.process.UserCache;

/** Starts a network by hand, as docs/running-a-node.md says to, with ports in place of machines. */
class OperatorIT extends InAShell {
  private static final Address AUTHORITY = Address.ofModule("authority");

  private final int ports = Shell.freePorts();

  @Test
  void twoOperatorsStartANetworkFromOneGenesis() throws IOException {
    shell.vatdReading("correct horse", "keys add admin --home a").ok();
    JsonNode a =
        shell
            .vatd("init a --home a --chain-id demo --authority admin -o json" + addresses(0))
            .json();
    JsonNode b = shell.vatd("init b --home b --abci grpc -o json" + addresses(1)).json();
    shell.vatd("genesis add-account admin 1000000000ubld --home a").ok();
    shell.vatd("genesis add-validator --name b --home a", b.path("validatorKey").asText()).ok();
    shell.vatd("genesis add-vat greeter --home a", Vats.path("greeter.js")).ok();
    assertThat(shell.vatd("genesis validate --home a -o json").json().path("validators").asInt())
        .isEqualTo(2);

    // The second operator's editor adds a byte-order mark and Windows line ends to all it saves.
    for (String file :
        List.of("b/config/app.toml", "b/config/config.toml", "a/config/genesis.json")) {
      String text = Files.readString(directory.resolve(file));
      shell.write("b" + file.substring(1), "\uFEFF" + text.replace("\n", "\r\n"));
    }
    Shell.Running first = shell.startVatd("start --home a --log-format json");
    Shell.Running second =
        shell.startVatd("start --home b --peers", a.path("nodeId").asText() + "@" + port(0, 0));
    first.await(() -> height(0) >= 2);
    second.await(() -> height(1) >= 2);

    String call = "tx call greeter greet Ada --from admin --home a --grpc " + port(1, 3);
    assertThat(shell.vatdReading("correct horse", call).ok()).isEqualTo("\"Hello, Ada\"");
    assertThat(shell.vatd("query console greeter --home b").ok()).contains("greeting Ada");
    assertThat(
            shell
                .quickVatd("query validators -o json --home", directory.resolve("b"))
                .json()
                .findValuesAsText("name"))
        .containsExactlyInAnyOrder("a", "b");
    assertServesBlocksAndTransactions();
    assertThat(shell.vatd("start --home a").complaint()).contains("locked");
    assertThat(shell.vatd("genesis add-examples --home a").complaint())
        .contains("genesis is fixed");

    second.stop();
    Shell.Result stopped = first.stop();
    assertThat(stopped.stdout()).isEmpty();
    assertThat(stopped.stderr().lines())
        .isNotEmpty()
        .allSatisfy(line -> assertThat(Json.parse("the log", line).has("message")).isTrue());
    assertThat(height(0) + height(1)).isZero();
  }

  @Test
  void aTestnetThatLackedGoResumesWithAGivenCometBft() {
    String up = "testnet up --validators 1 --block-time 200ms --home net --base-port " + ports;
    try (Shell bare = Shell.withOnlyJava(directory)) {
      bare.export("XDG_CACHE_HOME", directory.resolve("empty cache"));
      Shell.Result refused = bare.vatd(up);
      assertThat(refused.complaint()).contains("needs Go", "--cometbft");
      assertThat(refused.stderr()).doesNotContain("a minute or two");
      try {
        bare.vatd(up, "--cometbft", CometBinary.pinned().executable()).ok();
      } finally {
        bare.vatd("testnet down --home net").ok();
      }
    }
  }

  @Test
  void theDefaultHomeFollowsTheVariableHome() {
    Path home = directory.resolve("elsewhere");
    shell.export("XDG_CACHE_HOME", UserCache.root().getParent());
    shell
        .run(
            "env",
            "-u",
            "VATD_HOME",
            "HOME=" + home,
            Shell.VATD,
            "keys",
            "add",
            "ada",
            "--keyring-backend",
            "test")
        .ok();

    assertThat(home.resolve(".vatd/keyring")).isNotEmptyDirectory();
  }

  @Test
  void aNodeNamesWhatStopsItAndHaltsWhenTold() throws IOException {
    shell.vatd("init --authority " + AUTHORITY + addresses(0)).ok();
    assertThat(shell.vatd("init").complaint()).contains("a node's home already");
    assertThat(shell.vatd("start --cometbft true").complaint()).contains("is not CometBFT");
    Path outdated = shell.write("outdated", "#!/bin/sh\necho 0.38.17\n");
    assertThat(outdated.toFile().setExecutable(true)).isTrue();
    assertThat(shell.quickVatd("start --cometbft", outdated).complaint()).contains("a minority");
    for (int taken : List.of(ports + 3, ports)) {
      try (ServerSocket squatter = new ServerSocket(taken, 1, InetAddress.getLoopbackAddress())) {
        assertThat(shell.vatd("start").complaint())
            .contains(":" + squatter.getLocalPort(), "in use");
      }
    }

    // Neither vatd's native libraries nor CometBFT may need this.
    shell.export("VATD_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=/dev/null/tmp");
    Shell.Result halted = shell.vatd("start --halt-height 2");
    assertThat(halted.ok()).isEmpty();
    assertThat(halted.stderr()).contains("halt");

    // HomeIT has every other part, and the remedies.
    Path blocks = directory.resolve("default home/data/blockstore.db");
    Directories.delete(blocks);
    for (String command : List.of("start", "rollback")) {
      assertThat(shell.quickVatd(command).complaint()).contains(blocks + " is missing", "restore");
    }

    String settings = "default home/config/config.toml";
    shell.write(
        settings,
        "priv_validator_laddr = \"tcp://127.0.0.1:1\"\n"
            + Files.readString(directory.resolve(settings)));
    assertThat(shell.quickVatd("comet show-validator").complaint()).contains("remote signer");
  }

  @Test
  void aGenesisWhoseVatFailsCanBeMendedAfterAStart() throws IOException {
    shell.vatd("init" + addresses(0)).ok();
    for (String command : List.of("genesis validate", "start")) {
      assertThat(shell.quickVatd(command).complaint()).contains("no authority", "set-authority");
    }
    shell.quickVatd("genesis set-authority", AUTHORITY).ok();
    Path genesis = directory.resolve("default home/config/genesis.json");
    String sound = Files.readString(genesis);
    shell.vatd("genesis add-vat broken", Vats.path("throws-at-start.js")).ok();

    assertThat(shell.vatd("genesis validate").complaint()).contains("broken", "not today");
    assertThat(shell.vatd("start").complaint()).contains("broken", "not today");
    Files.writeString(genesis, sound);
    shell.vatd("genesis add-account", Address.ofModule("test"), "5ubld").ok();
    assertThat(shell.vatd("start --halt-height 1").stderr())
        .contains("halt")
        .doesNotContain("broken");
  }

  /** In an abci_query CometBFT asks vatd, which asks it in turn, over either transport. */
  private void assertServesBlocksAndTransactions() throws IOException {
    JsonNode found =
        Poll.first(
                Duration.ofSeconds(20),
                () ->
                    Optional.of(
                            rest("/cosmos/tx/v1beta1/txs?query=tx.height>=1").at("/tx_responses/0"))
                        .filter(JsonNode::isObject))
            .orElseThrow();
    assertThat(found.path("logs").isArray()).isTrue();
    JsonNode block =
        rest("/cosmos/base/tendermint/v1beta1/blocks/" + found.path("height").asText());
    assertThat(block.at("/sdk_block/header/proposer_address").asText())
        .startsWith("agoricvalcons1");
    assertThat(block.at("/sdk_block/header/app_hash"))
        .isEqualTo(block.at("/block/header/app_hash"));
    assertThat(block.at("/sdk_block/data/txs")).hasSize(1);

    byte[] request =
        GetTxRequest.newBuilder().setHash(found.path("txhash").asText()).build().toByteArray();
    for (int node = 0; node < 2; node++) {
      JsonNode answer =
          new CometRpc("http://" + port(node, 1))
              .get(
                  "abci_query?path=%22/cosmos.tx.v1beta1.Service/GetTx%22&data=0x"
                      + HexFormat.of().formatHex(request));
      assertThat(
              GetTxResponse.parseFrom(
                      Base64.getDecoder().decode(answer.at("/response/value").asText("")))
                  .getTxResponse()
                  .getHeight())
          .as(answer.toString())
          .isEqualTo(found.path("height").asLong());
    }
  }

  /** Unlike a URI, a URL is sent with no more escapes than it has. */
  private JsonNode rest(String path) {
    try {
      return Json.parse(path, Resources.toString(new URL("http://" + port(1, 4) + path), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String addresses(int node) {
    return Shell.addresses(ports + 10 * node);
  }

  private String port(int node, int offset) {
    return "127.0.0.1:" + (ports + 10 * node + offset);
  }

  private long height(int node) {
    return Shell.heightAt(new CometRpc("http://" + port(node, 1)));
  }
}
