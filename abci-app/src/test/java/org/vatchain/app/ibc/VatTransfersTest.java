package org.vatchain.app.ibc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.ibc.TransfersTest.SUCCESS;
import static org.vatchain.app.ibc.TransfersTest.VOUCHER;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.MsgRecvPacket;
import org.vatchain.proto.ibc.transfer.MsgTransfer;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.xs.bundler.Bundler;

/** A JavaScript vat on the far chain trades with the near one. */
class VatTransfersTest {
  private static final String ALICE_ABROAD = "channel-1/" + ALICE.address();

  @TempDir Path directory;

  private Link link;
  private Zone near;
  private Zone far;

  @BeforeEach
  void connect() {
    link = Link.forTransfers(directory);
    near = link.near.zone;
    far = link.far.zone;
    far.deployTrader();
  }

  @AfterEach
  void close() {
    link.close();
  }

  @Test
  void aMemoCallsAVatWhoseFirstDeliveryDecidesWhereTheCoinsEnd() {
    assertThat(call("trader", "'name': 'trader', 'method': 'keep', 'args': ['tea', 2]"))
        .isEqualTo(SUCCESS);
    assertThat(far.call("notes", ""))
        .isEqualTo("['10%s from %s for tea,2']", VOUCHER, ALICE_ABROAD);
    assertThat(call(Zone.TRADER.toString(), "'name': 'trader', 'method': 'regret'"))
        .isEqualTo(SUCCESS);

    ImmutableMap.<String, String>builder()
        .put("'name': 'trader', 'method': 'refuse'", "no thanks")
        .put("'name': 'trader', 'method': 'notes'", "ibcPayable")
        .put("'name': 'trader', 'method': 'spin'", "computrons")
        .put("'name': 'trader', 'method': 'keep', 'args': 7", "must be a JSON array")
        .put("'name': 'trader', 'mehtod': 'keep'", "mehtod")
        .put("'name': 'nobody', 'method': 'keep'", "the receiver must be")
        .buildOrThrow()
        .forEach(
            (fields, reason) -> {
              assertThat(call("trader", fields)).as(fields).startsWith("{\"error\"");
              assertThat(far.last("fungible_token_packet", "error")).contains(reason);
            });
    assertThat(call("nobody", "'name': 'nobody', 'method': 'keep'")).contains("sdk/38");

    assertThat(near.balance(ALICE.address(), "uist")).isEqualTo(980);
    assertThat(far.balance(Zone.TRADER, VOUCHER)).isEqualTo(20);
    assertThat(far.read(Bank.SUPPLY, Bytes.of(VOUCHER))).contains(BigInteger.valueOf(20));
  }

  @Test
  void aMethodTakesCoinsOnlyFromWhereTheVatHasSaid() {
    assertThat(call("trader", "'name': 'trader', 'method': 'deposit'")).startsWith("{\"error\"");
    assertThat(far.last("fungible_token_packet", "error")).contains("no call from another chain");
    assertThat(near.balance(ALICE.address(), "uist")).isEqualTo(1000);
    assertThat(far.balance(Zone.TRADER, VOUCHER)).isZero();

    assertThat(callLocally("trader", "keep")).contains("takes no coins");
    assertThat(far.balance(Zone.TRADER, "uist")).isZero();
    assertThat(callLocally("trader", "deposit")).doesNotContain("takes no");
    assertThat(far.balance(Zone.TRADER, "uist")).isEqualTo(10);
  }

  @Test
  void theDocumentedRefundReachesCallersOfBothChains() throws IOException {
    String page = Files.readString(Path.of("../docs/ibc.md"));
    int start = page.indexOf("const shop =");
    Path source = directory.resolve("shop.js");
    Files.writeString(
        source,
        "import { E, Far } from '@endo/far';\n"
            + "export function buildRootObject(_powers, { chain }) {\n"
            + page.substring(start, page.indexOf("```", start))
            + "return Far('root', {});\n}\n");
    far.deploy("shop", Bundler.bundle(List.of(source)).get(0));

    assertThat(callLocally("shop", "refund")).doesNotContain("takes no", "INVALID");
    assertThat(far.balance(ALICE.address(), "uist")).isEqualTo(1000);
    assertThat(call("shop", "'name': 'shop', 'method': 'refund'")).isEqualTo(SUCCESS);
    far.rest();
    assertThat(link.relayLast(link.far)).isEqualTo(SUCCESS);
    assertThat(near.balance(ALICE.address(), "uist")).isEqualTo(1000);
  }

  @Test
  void aRelayerPaysForACallAsACallerWould() {
    TransfersTest.send(link.near, order("trader", "'name': 'trader', 'method': 'keep'"));
    MsgRecvPacket receive = link.far.update().receive(Iterables.getLast(near.sent));

    assertThat(
            far.block(far.sign(TestChain.AUTHORITY, TestChain.GAS, Coins.NONE, receive))
                .getTxResults(0)
                .getLog())
        .contains("insufficient fees for vat work");
    far.run(receive, receive);
    far.rest();
    assertThat(far.call("notes", "")).containsOnlyOnce(VOUCHER);
  }

  @Test
  void packetsAreTurnedAwayBeforeLocalCallsAreHeldAndHoldUpNoRelayer() {
    // Packets stop at 20 waiting calls, and local calls at 40.
    SwingsetParams tight = SwingsetParams.DEFAULT.with(Json.object().put("backlog_max", 160));
    TransfersTest.send(link.near, order("trader", "'name': 'trader', 'method': 'keep'"));
    MsgRecvPacket receive = link.far.update().receive(Iterables.getLast(near.sent));
    MsgCall call = TestChain.call(BOB, "spin", "[]").setVat("trader").build();
    far.run(
        MsgUpdateParams.newBuilder()
            .setAuthority(Clients.RELAYER)
            .setParams(tight.toProto())
            .build());
    Message[] calls = Collections.nCopies(35, call).toArray(Message[]::new);
    assertThat(far.block(far.sign(BOB, 6_000_000, TestChain.FEE, calls)).getTxResults(0).getLog())
        .isEmpty();
    ByteString relayed =
        far.sign(
            ALICE,
            TestChain.GAS,
            TestChain.FEE,
            receive.toBuilder().setSigner(ALICE.address().toString()).build());
    ByteString local = far.sign(BOB, TestChain.GAS, TestChain.FEE, call);

    assertThat(far.chain.abci().prepare(List.of(relayed, local), 1 << 20)).contains(relayed, local);
    far.block(relayed);
    assertThat(far.last("fungible_token_packet", "error")).contains("calls wait for the vat");
  }

  @Test
  void aVatsPromiseSettlesWithItsPacketsFate() {
    assertThat(call("trader", "'name': 'trader', 'method': 'bounce'")).isEqualTo(SUCCESS);
    assertThat(far.call("notes", "")).isEqualTo("[]");
    assertThat(link.relayLast(link.far)).isEqualTo(SUCCESS);
    assertThat(near.balance(ALICE.address(), "uist")).isEqualTo(1000);

    far.attempt(ALICE, TestChain.send(ALICE, Zone.TRADER, "100uist"));
    String coin = "{'denom': 'uist', 'amount': 100}";
    far.call("send", "'channel-1/nobody', " + coin);
    assertThat(far.balance(Zone.TRADER, "uist")).isZero();
    link.relayLast(link.far);
    far.call("send", "'" + ALICE_ABROAD + "', " + coin + ", {'timeoutSeconds': 2, 'memo': 'hi'}");
    assertThat(far.last("ibc_transfer", "memo")).isEqualTo("hi");
    far.run(link.far.update().timeOut(Iterables.getLast(far.sent)));
    assertThat(far.call("notes", ""))
        .isEqualTo("['delivered','TRANSFER_REFUSED','TRANSFER_TIMED_OUT']");

    ImmutableMap.<String, String>builder()
        .put("'" + BOB.address() + "', " + coin, "INVALID_ADDRESS")
        .put("'channel-1/', " + coin, "INVALID_ADDRESS")
        .put("'channel-9/x', " + coin, "CHANNEL_UNAVAILABLE")
        .put("'channel-1/x', [" + coin + "]", "INVALID_COINS")
        .put("'channel-1/x', {'denom': 'uist', 'amount': 0}", "INVALID_COINS")
        .put("'channel-1/x', {'denom': 'uist', 'amount': '101'}", "INSUFFICIENT_FUNDS")
        .put("'channel-1/x', " + coin + ", {'timeout': 5}", "INVALID_OPTIONS")
        .put("'channel-1/x', " + coin + ", {'timeoutSeconds': 2592001}", "INVALID_OPTIONS")
        .buildOrThrow()
        .forEach(
            (args, code) -> {
              far.call("send", args);
              assertThat(far.call("notes", "")).as(args).isEqualTo("['" + code + "']");
            });
    assertThat(far.sent).hasSize(3);
    assertThat(far.balance(Zone.TRADER, "uist")).isEqualTo(100);
  }

  @Test
  void aVatHasOnlySoManyTransfersUnderWayOnEachChannel() {
    link.open(Transfers.NAME, ChannelEnd.Order.ORDER_UNORDERED);
    far.attempt(ALICE, TestChain.send(ALICE, Zone.TRADER, "2000ubld"));
    far.call("flood", "1001, 'channel-1/x'");
    for (int blocks = 0; far.sent.size() < 1000; blocks++) {
      assertThat(blocks).isLessThan(100);
      far.block();
    }
    far.rest();
    link.relayLast(link.far);
    far.call("flood", "1, 'channel-1/x'");

    assertThat(far.call("notes", "")).isEqualTo("['TOO_MANY_TRANSFERS','TRANSFER_REFUSED']");
    assertThat(far.sent).hasSize(1001);

    far.call("flood", "1, 'channel-1/x'");
    far.call("flood", "1, 'channel-2/x'");
    assertThat(far.call("notes", "")).isEqualTo("['TOO_MANY_TRANSFERS']");
    assertThat(far.sent).hasSize(1002);
    assertThat(Iterables.getLast(far.sent).getSourceChannel()).isEqualTo("channel-2");
    assertThat(far.balance(Zone.TRADER, "ubld")).isEqualTo(2000 - 1001);
  }

  /** Gives the result of Alice's call with 10uist, on the vat's own chain. */
  private String callLocally(String vat, String method) {
    MsgCall call =
        TestChain.call(ALICE, method, "[]")
            .setVat(vat)
            .addFunds(Coins.coin("uist", BigInteger.TEN))
            .build();
    ByteString tx = far.sign(ALICE, TestChain.GAS, TestChain.FEE, call);
    assertThat(far.block(tx).getTxResults(0).getLog()).isEmpty();
    far.rest();
    return far.chain.outcome(tx, 0).getResult();
  }

  /** Gives the acknowledgement. */
  private String call(String receiver, String fields) {
    TransfersTest.send(link.near, order(receiver, fields));
    return link.relayLast(link.near);
  }

  private MsgTransfer.Builder order(String receiver, String fields) {
    return link.transfer(link.near, 10, "uist")
        .setReceiver(receiver)
        .setMemo("{\"vat\": {" + fields.replace('\'', '"') + "}}");
  }
}
