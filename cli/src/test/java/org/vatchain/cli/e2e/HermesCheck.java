package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Any;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.swingset.VatName;
import org.vatchain.client.grpc.IbcClient;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.transfer.DenomTrace;
import org.vatchain.node.cometbft.CometRpc;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetManifest;

/**
 * Hermes relays between this chain and wasmd, unattended, with the settings that the docs give.
 * With {@code -Dvatchain.recording=FILE}, what it brings at first is kept for RecordedRelayTest.
 */
class HermesCheck {
  private static final Path HERMES = Path.of(System.getProperty("vatchain.hermes"));
  private static final Path WASMD = Path.of(System.getProperty("vatchain.wasmd"));

  // Both ends of the channel are channel-0.
  private static final String STAKE_HERE = new DenomTrace("transfer/channel-0/stake").localDenom();
  private static final String UBLD_THERE = new DenomTrace("transfer/channel-0/ubld").localDenom();

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private Shell shell;
  private Wasmd wasmd;
  private Testnet testnet;
  private Service service;
  private NodeClient node;
  private Address alice;

  @AfterEach
  void stop() {
    if (Testnet.existsIn(directory.resolve("net"))) {
      Testnet.open(directory.resolve("net")).stopAll();
    }
    shell.close();
  }

  @ParameterizedTest(name = "testnet up{0}")
  @ValueSource(strings = {"", " --staking"})
  void coinsAndCallsCrossOnceThroughTimeoutsAndKills(String kind) throws IOException {
    shell = new Shell(directory);
    wasmd = new Wasmd(shell, WASMD, directory);
    startOurChain(kind);
    openChannel();

    // No relayer is running, so these two are late.
    transfer(wasmd.user, "77ubld", " --packet-timeout 3s");
    wasmd.transfer(alice.toString(), "88stake", " --packet-timeout-timestamp 3000000000");
    assertThat(ours("query ibc escrow ubld")).isEqualTo("77ubld");
    assertThat(ours("query ibc pending channel-0")).isEqualTo("1");
    assertThat(wasmd.escrow("stake")).isEqualTo(88);
    long height = service.height();
    await(() -> service.height() > height + 6);
    Shell.Running relayer = startRelayer();
    requireBooks(0, 0);

    wasmd.transfer(alice.toString(), "1000stake", "");
    transfer(wasmd.user, "1000ubld", "");
    requireBooks(1000, 1000);
    wasmd.transfer(alice.toString(), "400" + UBLD_THERE, "");
    transfer(wasmd.user, "300" + STAKE_HERE, "");
    transfer("nobody", "5ubld", "");
    requireBooks(700, 600);
    assertThat(ours("query ibc channels")).containsPattern("channel-0 +transfer +open +far-1");
    assertThat(ours("query ibc denoms")).contains(STAKE_HERE + "  transfer/channel-0/stake");
    record();

    aVatIsCalledAndPaysBack();
    ourNodeIsKilledWhilePacketsAreUnderWay();
    relayer.stop();
    aLaterRelayerFindsAVatsPacketAmongItsBlocksEvents();
    node.close();
  }

  private void aVatIsCalledAndPaysBack() {
    long before = wasmd.balance("stake");
    String memo = " --memo {\"vat\":{\"name\":\"trader\",\"method\":\"%s\"}}";
    wasmd.transfer("trader", "50stake", memo.formatted("refuse"));
    wasmd.transfer("trader", "60stake", memo.formatted("bounce"));
    await(() -> ours("query call trader notes").equals("[\"delivered\"]"));
    requireBooks(700, 600);
    assertThat(wasmd.balance("stake")).as("but for two fees").isEqualTo(before - 8000);
  }

  private void ourNodeIsKilledWhilePacketsAreUnderWay() {
    int rounds = 3;
    for (int round = 0; round < rounds; round++) {
      wasmd.transfer(alice.toString(), "10stake", "");
      transfer(wasmd.user, "10ubld", "");
      // Each round dies at a later point of the relay.
      long height = service.height() + round;
      await(() -> service.height() >= height);
      assertThat(hasPacketsPending()).isTrue();
      assertThat(service.kill(Service.Victim.APP)).isTrue();
      wasmd.transfer(alice.toString(), "1stake", "");
      await(() -> service.height() > height + 1);
    }
    requireBooks(700 + 11 * rounds, 600 + 10 * rounds);
  }

  private void aLaterRelayerFindsAVatsPacketAmongItsBlocksEvents() {
    long before = wasmd.balance(UBLD_THERE);
    ours("tx send " + VatName.addressOf("trader") + " 9ubld --from alice");
    ours(
        "tx call trader send channel-0/%s {\"denom\":\"ubld\",\"amount\":9} --from alice"
            .formatted(wasmd.user));
    await(this::hasPacketsPending);
    startRelayer();
    await(() -> wasmd.balance(UBLD_THERE) == before + 9 && !hasPacketsPending());
  }

  @CanIgnoreReturnValue
  private Shell.Running startRelayer() {
    return shell.startProgram(HERMES, "--config hermes.toml start");
  }

  /** Once all has settled, each chain's escrow is the other's vouchers, which the users hold. */
  private void requireBooks(long stakeHere, long ubldThere) {
    await(() -> !wasmd.hasPacketsPending() && !hasPacketsPending());
    assertThat(
            List.of(
                wasmd.escrow("stake"),
                node.cosmos().supply().amountOf(STAKE_HERE).longValueExact(),
                node.cosmos().balances(alice).amountOf(STAKE_HERE).longValueExact()))
        .containsOnly(stakeHere);
    assertThat(
            List.of(
                Long.parseLong(new IbcClient(node).escrow("ubld").getAmount()),
                wasmd.supply(UBLD_THERE),
                wasmd.balance(UBLD_THERE)))
        .containsOnly(ubldThere);
  }

  private void startOurChain(String kind) {
    shell.vatd("testnet up --validators 1 --home net --base-port " + Shell.freePorts() + kind).ok();
    Path trader = Path.of("../abci-app/src/test/js/trader.js").toAbsolutePath();
    shell.vatd("tx deploy trader --from authority --home net", trader).ok();
    shell.vatd("testnet down --home net").ok();
    testnet = Testnet.open(directory.resolve("net"));
    service = new Service(shell, testnet.nodes().get(0));
    await(() -> service.height() > 0);
    node = service.node().connect();
    alice = testnet.key("alice").address();
  }

  private void openChannel() {
    TestnetManifest net = testnet.manifest();
    String page = TextFiles.read(Path.of("../docs/ibc.md"));
    String documented =
        Iterables.get(
            Splitter.onPattern("```(toml)?\n").split(page.substring(page.indexOf("```toml"))), 1);
    String settings =
        documented
                .replace("my-chain-1", net.chainId())
                .replace("http://127.0.0.1:26657", net.nodes().get(0).rpc())
                .replace("127.0.0.1:26659", net.nodes().get(0).grpc())
                .replace("clear_interval = 100", "clear_interval = 10")
            + wasmd.hermesSettings();
    shell.write(
        "hermes.toml", settings.replace("key_name =", "key_store_folder = 'keys'\nkey_name ="));
    shell.write("ours", Iterables.getLast(net.accounts()).mnemonic());
    shell.write("theirs", wasmd.relayerMnemonic);
    hermes(
        "keys add --mnemonic-file ours --chain %s --hd-path %s"
            .formatted(net.chainId(), net.hdPath()));
    hermes("keys add --mnemonic-file theirs --chain " + Wasmd.CHAIN_ID);
    hermes(
        "create channel --a-chain %s --b-chain %s --a-port transfer --b-port transfer --new-client-connection --yes"
            .formatted(Wasmd.CHAIN_ID, net.chainId()));
  }

  /** The chain's id, and then each message of IBC that succeeded, with its block's time. */
  private void record() throws IOException {
    String file = System.getProperty("vatchain.recording");
    if (file == null) {
      return;
    }
    CometRpc rpc = service.node().rpc();
    List<String> lines = Lists.newArrayList(testnet.manifest().chainId());
    for (JsonNode tx : rpc.get("tx_search?query=%22tx.height%3E0%22&per_page=100").path("txs")) {
      Instant time = rpc.header(tx.path("height").asLong()).time();
      TxRaw raw = TxRaw.parseFrom(Base64.getDecoder().decode(tx.path("tx").asText()));
      for (Any message : TxBody.parseFrom(raw.getBodyBytes()).getMessagesList()) {
        if (message.getTypeUrl().startsWith("/ibc.") && tx.at("/tx_result/code").asInt() == 0) {
          lines.add(time + " " + Base64.getEncoder().encodeToString(message.toByteArray()));
        }
      }
    }
    Files.write(Path.of(file), lines);
  }

  private boolean hasPacketsPending() {
    return !new IbcClient(node).pending("transfer", "channel-0").isEmpty();
  }

  private void transfer(String receiver, String coin, String options) {
    ours("tx ibc transfer channel-0 " + receiver + " " + coin + " --from alice" + options);
  }

  @CanIgnoreReturnValue
  private String ours(String command) {
    return shell
        .quickVatd(
            command, "--home", directory.resolve("net"), "--grpc", service.node().grpcAddress())
        .ok();
  }

  private void hermes(String command) {
    Shell.Result result = shell.startProgram(HERMES, "--config hermes.toml " + command).finish();
    assertThat(result.status()).as(result.stdout() + result.stderr()).isZero();
  }

  private static void await(BooleanSupplier condition) {
    assertThat(Poll.within(Shell.PATIENCE, condition)).isTrue();
  }
}
