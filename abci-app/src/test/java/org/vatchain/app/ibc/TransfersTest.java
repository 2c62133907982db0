package org.vatchain.app.ibc;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.testing.Releases;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.BlockRun;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcHeight;
import org.vatchain.modules.ibc.PacketTimeout;
import org.vatchain.modules.transfer.DenomTrace;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.ibc.channel.MsgRecvPacket;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.transfer.MsgTransfer;
import org.vatchain.proto.ibc.transfer.MsgUpdateParams;
import org.vatchain.proto.ibc.transfer.TransferParams;
import org.vatchain.sync.SnapshotFile;

/** ICS-20, between two real nodes. */
class TransfersTest {
  static final String SUCCESS = "{\"result\":\"AQ==\"}";

  /** What ibc-go calls the far chain's voucher. */
  static final String VOUCHER = new DenomTrace("transfer/channel-1/uist").localDenom();

  @TempDir Path directory;

  private Link link;
  private Zone near;
  private Zone far;

  @BeforeEach
  void connect() {
    link = Link.forTransfers(directory);
    near = link.near.zone;
    far = link.far.zone;
  }

  @AfterEach
  void close() {
    link.close();
  }

  @Test
  void coinsGoOutAndComeHomeAndTheQueriesShowIt() throws Exception {
    send(link.near, link.transfer(link.near, 700, "uist"));
    String channel = "/ibc/core/channel/v1/channels/channel-0/ports/transfer";
    assertThat(rest(near, channel + "/packet_commitments").at("/commitments/0/sequence").asText())
        .isEqualTo("1");
    assertThat(rest(near, channel + "/packet_commitments/1,2/unreceived_acks").get("sequences"))
        .hasToString("[\"1\"]");
    assertThat(link.relayLast(link.near)).isEqualTo(SUCCESS);
    MsgTransfer.Builder home =
        link.transfer(link.far, 200, VOUCHER).setSender(BOB.address().toString());
    assertThat(far.attempt(BOB, home.build()).getLog()).isEmpty();
    assertThat(link.relayLast(link.far)).isEqualTo(SUCCESS);

    assertThat(near.balance(ALICE.address(), "uist")).isEqualTo(300);
    assertThat(near.balance(BOB.address(), "uist")).isEqualTo(1200);
    assertThat(far.balance(BOB.address(), VOUCHER)).isEqualTo(500);
    String transfers = "/ibc/apps/transfer/v1/";
    assertThat(rest(near, transfers + "total_escrow/uist").at("/amount/amount").asText())
        .isEqualTo("500");
    Address escrow =
        Address.parse(
            rest(near, transfers + "channels/channel-0/ports/transfer/escrow_address")
                .path("escrow_address")
                .asText());
    assertThat(near.balance(escrow, "uist")).isEqualTo(500);
    assertThat(rest(far, transfers + "denoms/" + VOUCHER).get("denom"))
        .hasToString(
            "{\"base\":\"uist\",\"trace\":[{\"port_id\":\"transfer\",\"channel_id\":\"channel-1\"}]}");
    assertThat(rest(far, transfers + "denom_hashes/transfer/channel-1/uist").path("hash").asText())
        .isEqualTo(VOUCHER.substring(4));
    assertThat(rest(near, channel + "/packet_receipts/1").path("received").asBoolean()).isTrue();
    assertThat(rest(near, channel + "/packet_acknowledgements").get("acknowledgements")).hasSize(1);
    assertThat(rest(near, channel + "/next_sequence_send").path("next_sequence_send").asInt())
        .isEqualTo(2);
    assertThat(
            rest(near, channel + "/client_state")
                .at("/identified_client_state/client_state/chain_id")
                .asText())
        .isEqualTo(far.id);
    assertThat(rest(far, "/ibc/core/channel/v1/connections/connection-0/channels").get("channels"))
        .hasSize(2);
    assertThat(rest(far, "/ibc/core/connection/v1/client_connections/07-tendermint-0").toString())
        .contains("[\"connection-0\"]");
    String clients = "/ibc/core/client/v1/";
    assertThat(rest(far, clients + "consensus_states/07-tendermint-0").get("consensus_states"))
        .hasSameSizeAs(
            rest(far, clients + "consensus_states/07-tendermint-0/heights")
                .get("consensus_state_heights"))
        .hasSizeGreaterThan(4);
    assertThat(rest(far, clients + "client_states/07-tendermint-9").path("code").asInt())
        .isEqualTo(5);
  }

  @Test
  void whatIsRefusedOrLateIsRefundedAndBadOrdersChangeNothing() {
    for (String receiver : List.of("nobody", Bank.FEE_COLLECTOR.toString())) {
      send(link.near, link.transfer(link.near, 100, "uist").setReceiver(receiver));
      assertThat(link.relayLast(link.near))
          .containsAnyOf("sdk/7: invalid address", "sdk/4: unauthorized");
    }
    far.run(switches(false));
    send(link.near, link.transfer(link.near, 100, "uist"));
    assertThat(link.relayLast(link.near)).contains("transfer/8: ");
    assertThat(far.attempt(ALICE, link.transfer(link.far, 1, "uist").build()).getLog())
        .endsWith("transfers from this chain are disabled");
    send(link.near, link.transfer(link.near, 100, "uist").setTimeoutTimestamp(link.nanosIn(2)));
    near.run(link.near.update().timeOut(Iterables.getLast(near.sent)));

    Map<String, UnaryOperator<MsgTransfer.Builder>> faults =
        ImmutableMap.<String, UnaryOperator<MsgTransfer.Builder>>builder()
            .put("channel not found", order -> order.setSourceChannel("channel-7"))
            .put("invalid identifier", order -> order.setSourceChannel("7"))
            .put("invalid packet", MsgTransfer.Builder::clearTimeoutTimestamp)
            .put("timeout elapsed", order -> order.setTimeoutTimestamp(1))
            .put("invalid address", order -> order.setReceiver(" "))
            .put("invalid memo", order -> order.setMemo("é".repeat(16_385)))
            .put("invalid coins", order -> order.setToken(coin(0, "uist")))
            .put("insufficient funds", order -> order.setToken(coin(1001, "uist")))
            .put("denomination not found", order -> order.setToken(coin(1, VOUCHER)))
            .put(
                "cross-chain transfer", order -> order.setToken(coin(1, "transfer/channel-0/uist")))
            .buildOrThrow();
    faults.forEach(
        (words, fault) ->
            assertThat(
                    near.attempt(ALICE, fault.apply(link.transfer(link.near, 1, "uist")).build())
                        .getLog())
                .endsWith(words));

    assertThat(near.sent).hasSize(4);
    assertThat(near.balance(ALICE.address(), "uist")).isEqualTo(1000);
    assertThat(far.read(Bank.SUPPLY, Bytes.of(VOUCHER))).isEmpty();
  }

  @Test
  void aChainThatLiesTakesNoMoreThanItWasSentAndStopsNoNode() {
    send(link.near, link.transfer(link.near, 100, "uist"));
    String most = BigInteger.TWO.pow(256).subtract(BigInteger.ONE).toString();
    String form = "{'denom':'%s','amount':'%s','sender':'x','receiver':'" + BOB.address() + "'}";
    ImmutableMap<String, String> answers =
        ImmutableMap.<String, String>builder()
            .put(form.formatted("transfer/channel-1/uist", 101), "sdk/5")
            .put(form.formatted("transfer/channel-1/ubld", 1), "sdk/5")
            .put(form.formatted("transfer/channel-1/!", 1), "transfer/3")
            .put(form.formatted("transfer/channel-1/", 1), "transfer/3")
            .put(form.formatted("x".repeat(1020), 1), "transfer/3")
            .put(form.formatted("transfer/channel-1/transfer/channel-0/gold", 1), "transfer/3")
            .put(form.formatted("port/channel-5/ ", 1), "AQ==")
            .put(form.formatted("gold", 0), "transfer/5")
            .put(form.formatted("gold", "9".repeat(78)), "transfer/5")
            .put(form.formatted("gold", -1), "channel/13")
            .put(form.formatted("gold", most), "AQ==")
            .put(form.formatted("gold", 1), "sdk/10")
            .put(form.formatted("uist", 5), "AQ==")
            .put("[".repeat(1000), "channel/13")
            .put("{}", "channel/13")
            .buildOrThrow();
    answers.forEach(
        (data, answer) -> {
          far.echo.send(
              new ChannelId(Transfers.NAME, "channel-1"),
              data.replace('\'', '"'),
              new PacketTimeout(IbcHeight.ZERO, -1));
          far.block();
          Packet packet = Iterables.getLast(far.sent);
          near.run(link.near.update().receive(packet));
          assertThat(requireNonNull(near.answers.get(packet)).toStringUtf8())
              .as(data)
              .contains(answer);
        });

    assertThat(near.balance(BOB.address(), "uist")).isEqualTo(1000);
    try (StoreView state = near.chain.node().chain().view(0);
        TestChain heir = new TestChain(directory.resolve("heir"), TestChain.CONFIG, Disk.SCRATCH)) {
      JsonNode exported = new BlockRun(Release.CURRENT.describe(), new Overlay(state)).export();
      heir.abci()
          .initChain(
              TestChain.initChain(TestChain.GENESIS)
                  .setAppStateBytes(ByteString.copyFromUtf8(exported.toString()))
                  .build());
      heir.block();
      assertThat(heir.abci().balances(BOB.address()))
          .isEqualTo(near.chain.abci().balances(BOB.address()));
    }
  }

  @Test
  void aRelayerThatRunsOutOfGasLeavesThePacketForAnother() {
    send(link.near, link.transfer(link.near, 100, "uist"));
    Packet packet = Iterables.getLast(near.sent);
    MsgRecvPacket receive = link.far.update().receive(packet);
    for (long gas = 40_000; !far.answers.containsKey(packet); gas += 8000) {
      far.block(far.sign(TestChain.AUTHORITY, gas, TestChain.FEE, receive));
    }
    assertThat(link.near.update().acknowledge(packet).getAcknowledgement().toStringUtf8())
        .isEqualTo(SUCCESS);
  }

  @Test
  void packetsUnderWayOutlastASnapshotAndAnUpgrade() {
    send(link.near, link.transfer(link.near, 100, "uist"));
    MsgRecvPacket receive = link.far.update().receive(Iterables.getLast(near.sent));

    near.close();
    SnapshotFile snapshot = new Snapshots(near.chain.home()).export(TestChain.CONFIG, 0);
    Home joiner = new Home(directory.resolve("joiner"));
    new Snapshots(joiner).restore(snapshot, snapshot.manifest().appHash());
    near.reopen(joiner, Release.CURRENT);
    far.run(Releases.plan(Releases.NEXT.planName(), far.header().getHeight() + 2));
    far.close();
    far.reopen(far.chain.home(), Releases.NEXT);
    far.run(receive);

    assertThat(far.chain.abci().info().getAppVersion()).isEqualTo(Releases.NEXT.appVersion());
    assertThat(link.relayLast(link.near)).isEqualTo(SUCCESS);
    assertThat(far.balance(BOB.address(), VOUCHER)).isEqualTo(100);
    assertThat(near.last("acknowledge_packet", "packet_sequence")).isEqualTo("1");
  }

  static void send(Side source, MsgTransfer.Builder transfer) {
    assertThat(source.zone.attempt(ALICE, transfer.build()).getLog()).isEmpty();
  }

  private static Coin coin(long amount, String denom) {
    return Coins.coin(denom, BigInteger.valueOf(amount));
  }

  private static MsgUpdateParams switches(boolean on) {
    return MsgUpdateParams.newBuilder()
        .setSigner(Clients.RELAYER)
        .setParams(TransferParams.newBuilder().setSendEnabled(on).setReceiveEnabled(on))
        .build();
  }

  private static JsonNode rest(Zone zone, String path) throws Exception {
    URI url = URI.create("http://" + zone.chain.node().address(AppConfig.API_ADDRESS) + path);
    return Json.parse(
        path,
        HttpClient.newHttpClient()
            .send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString())
            .body());
  }
}
