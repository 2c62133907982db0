package org.vatchain.node.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.chain.Mempool;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.modules.bank.SupplyCheck;
import org.vatchain.node.Node;
import org.vatchain.proto.tx.BroadcastMode;
import org.vatchain.proto.tx.BroadcastTxRequest;
import org.vatchain.proto.tx.GetTxRequest;
import org.vatchain.proto.tx.GetTxResponse;
import org.vatchain.proto.tx.ServiceGrpc;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryOutcomeRequest;

/** The dev chain, as a client sees it over gRPC. */
@Timeout(60)
class DevChainTest {
  private static final Duration BLOCK_TIME = Duration.ofMillis(100);

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @TempDir Path directory;

  private Home home;

  @BeforeEach
  void writeGenesis() throws IOException {
    writeGenesis(TestChain.GENESIS);
  }

  private void writeGenesis(Genesis genesis) throws IOException {
    home = new Home(directory);
    Directories.create(home.config());
    JsonNode document =
        Json.object().put("chain_id", TestChain.CHAIN_ID).set("app_state", genesis.toJson());
    Files.writeString(home.genesisJson(), document.toString());
  }

  @Test
  void runsCallsAndCarriesOnAfterARestart() {
    for (int round = 0; round < 2; round++) {
      try (AppServer node = Node.startDev(home, TestChain.CONFIG, BLOCK_TIME)) {
        ManagedChannel channel =
            ManagedChannelBuilder.forTarget(node.address(AppConfig.GRPC_ADDRESS).toString())
                .usePlaintext()
                .build();
        try {
          assertThat(count(channel, round)).isEqualTo(Integer.toString(round + 1));
        } finally {
          channel.shutdownNow();
        }
      }
    }
  }

  @Test
  void aSenderHearsThePriceWhenItsCallIsRefusedOrDropped() throws IOException {
    writeGenesis(
        TestChain.withParams(
            "{\"backlog_max\": 4, \"background_computrons\": 1, \"foreground_computrons\": 1}"));
    try (AppServer node = Node.startDev(home, TestChain.CONFIG, BLOCK_TIME);
        NodeClient client = NodeClient.connect(node.address(AppConfig.GRPC_ADDRESS))) {
      // The authority waits in no line, and leaves the vat busy for the rest of the test.
      MsgCall work = TestChain.call(TestChain.AUTHORITY, "count", "").build();
      Message[] flood = Collections.nCopies(500, work).toArray(Message[]::new);
      String flooded =
          client.cosmos().broadcast(TestChain.sign(TestChain.AUTHORITY, 0, flood)).getTxhash();
      assertThat(Poll.within(PATIENCE, () -> client.cosmos().transaction(flooded).isPresent()))
          .isTrue();

      MsgCall alices = TestChain.call(TestChain.ALICE, "count", "").build();
      MsgCall bobs = TestChain.call(TestChain.BOB, "count", "").build();
      String held = senderAt(client, TestChain.ALICE, "0.01ubld").broadcast(alices);
      assertThatThrownBy(() -> senderAt(client, TestChain.BOB, "0.01ubld").broadcast(bobs))
          .hasMessageContainingAll("refused: no room among", "give --gas-prices 0.011ubld");
      assertThat(client.cosmos().transaction(held)).isEmpty();

      // The price that was quoted gets in, and is outbid in its turn.
      TxSender bob = senderAt(client, TestChain.BOB, "0.011ubld");
      CompletableFuture<TxResponse> bobsCall =
          CompletableFuture.supplyAsync(() -> bob.commit(bobs));
      Mempool mempool = node.chain().mempool();
      assertThat(Poll.within(PATIENCE, () -> mempool.evictionOf(Text.parseHash(held)).isPresent()))
          .isTrue();
      assertThatThrownBy(() -> client.cosmos().transaction(held))
          .isInstanceOf(BadInput.class)
          .hasMessageContainingAll("tx not found: " + held, "dropped it after block", "outbid");
      senderAt(client, TestChain.ALICE, "0.02ubld").broadcast(alices);
      assertThatThrownBy(bobsCall::join)
          .hasMessageContainingAll("it was outbid", "give --gas-prices 0.022ubld");
    }
  }

  private static TxSender senderAt(NodeClient client, PrivateKey key, String price) {
    return new TxSender(
        client,
        key,
        new TxTerms(null, 200_000L, 1, GasPrices.parse(price), null, null, "", PATIENCE));
  }

  @Test
  void coinsReachTheLongestAddress() {
    Address longest = new Address(Bytes.of("a".repeat(255)));
    try (AppServer node = Node.startDev(home, TestChain.CONFIG, BLOCK_TIME);
        NodeClient client = NodeClient.connect(node.address(AppConfig.GRPC_ADDRESS))) {
      new TxSender(client, TestChain.ALICE, TxTerms.AUTOMATIC)
          .commit(TestChain.send(TestChain.ALICE, longest, "5uist"));
      assertThat(client.cosmos().balances(longest)).isEqualTo(Coins.parse("5uist"));
      try (StoreView state = node.chain().view(0)) {
        assertThat(SupplyCheck.faults(state)).isEmpty();
      }
    }
  }

  @Test
  void stopsExactlyAtHaltHeight() {
    AppConfig config = TestChain.CONFIG.with(AppConfig.HALT_HEIGHT, 3L);
    try (AppServer node = Node.startDev(home, config, BLOCK_TIME)) {
      node.await();
    }
    assertThatThrownBy(() -> Node.startDev(home, config, BLOCK_TIME))
        .hasMessageContaining("at height 3 and halt-height is 3");
  }

  @Test
  void namesABrokenGenesis() throws IOException {
    Files.writeString(
        home.genesisJson(),
        Files.readString(home.genesisJson()).replace("\"java\":\"teller\"", "\"java\":\"nobody\""));
    assertThatThrownBy(() -> Node.startDev(home, TestChain.CONFIG, BLOCK_TIME))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("the genesis is not valid", "nobody");
  }

  private static String count(ManagedChannel channel, long sequence) {
    ServiceGrpc.ServiceBlockingStub txs = ServiceGrpc.newBlockingStub(channel);
    ByteString tx =
        TestChain.sign(
            TestChain.ALICE, sequence, TestChain.call(TestChain.ALICE, "count", "").build());
    BroadcastTxRequest broadcast =
        BroadcastTxRequest.newBuilder()
            .setTxBytes(tx)
            .setMode(BroadcastMode.BROADCAST_MODE_SYNC)
            .build();
    TxResponse accepted = txs.broadcastTx(broadcast).getTxResponse();
    assertThat(accepted.getRawLog()).isEmpty();
    assertThat(txs.broadcastTx(broadcast).getTxResponse().getCode()).isEqualTo(19);

    GetTxResponse included = awaitTx(txs, accepted.getTxhash());
    assertThat(included.getTxResponse().getRawLog()).isEmpty();
    assertThat(included.getTx().getBody().getMessages(0).getTypeUrl())
        .isEqualTo("/vatchain.v1.MsgCall");
    return QueryGrpc.newBlockingStub(channel)
        .outcome(QueryOutcomeRequest.newBuilder().setTxHash(accepted.getTxhash()).build())
        .getResult();
  }

  private static GetTxResponse awaitTx(ServiceGrpc.ServiceBlockingStub txs, String hash) {
    while (true) {
      try {
        return txs.getTx(GetTxRequest.newBuilder().setHash(hash).build());
      } catch (StatusRuntimeException e) {
        assertThat(e.getStatus().getCode()).isEqualTo(Status.Code.NOT_FOUND);
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
      }
    }
  }
}
