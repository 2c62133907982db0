package org.vatchain.node.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.Setting;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.TextMessages;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.node.DevNode;
import org.vatchain.node.cometbft.CometConsensus;
import org.vatchain.node.cometbft.GenesisDocument;

/** The dev chain over HTTP: CometBFT's RPC, the controls, and which pages may call them. */
@Timeout(60)
class DevRpcTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String BOB = TestChain.BOB.address().toString();

  /** The answers of CometBFT 0.38.27 with its kvstore, each value cut down to its kind. */
  private static final JsonNode COMETBFT =
      Json.parse(
          "the shapes",
          TextFiles.read(Path.of("src/test/resources/org/vatchain/node/rpc/cometbft-shapes.json")));

  @TempDir Path directory;
  private AppServer node;
  private long sequence;

  @BeforeEach
  void start() {
    Home home = new Home(directory);
    GenesisDocument.create(TestChain.CHAIN_ID, TestChain.GENESIS).write(home.genesisJson());
    restart();
  }

  private void restart() {
    DevNode dev = DevNode.start(new Home(directory), TestChain.CONFIG, Duration.ofMinutes(1));
    dev.serveRpc(HostAndPort.fromParts("127.0.0.1", 0));
    node = dev.server();
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void everyAnswerAndEventHasCometBftsShape() {
    Socket socket = new Socket("http://localhost:5173");
    COMETBFT
        .path("events")
        .fieldNames()
        .forEachRemaining(kind -> socket.subscribe("tm.event='" + kind + "'"));
    JsonNode sent = commit(payment());
    assertShape("commit", sent, COMETBFT.at("/broadcasts/broadcast_tx_commit"));
    assertShape(
        "sync",
        get("broadcast_tx_sync?tx=0x00").path("result"),
        COMETBFT.at("/broadcasts/broadcast_tx_sync"));

    for (Map.Entry<String, JsonNode> real : COMETBFT.path("urls").properties()) {
      String url =
          real.getKey()
              .replace("HEIGHT", sent.path("height").asText())
              .replace("HASH", sent.path("hash").asText());
      assertShape(url, get(url).path("result"), real.getValue());
    }
    for (String kind : List.of("NewBlock", "NewBlockHeader", "NewBlockEvents", "Tx")) {
      JsonNode event = socket.next().at("/result/data");
      assertThat(event.path("type").asText()).isEqualTo("tendermint/event/" + kind);
      assertShape(kind, event, COMETBFT.path("events").path(kind));
    }
  }

  @Test
  void itsBlocksAreChainedAndSignedAsCometBftsAre() {
    long height = commit(payment()).path("height").asLong();
    CometConsensus client = new CometConsensus(url(AppConfig.COMETBFT_RPC, ""));
    SignedBlock before = SignedBlock.fromProto(client.lightBlock(height - 1));
    SignedBlock block = SignedBlock.fromProto(client.lightBlock(height));

    assertThat(block.header().getLastBlockId()).isEqualTo(before.commit().getBlockId());
    assertThat(
            get("block_by_hash?hash=0x" + block.hash().hex())
                .at("/result/block/header/height")
                .asLong())
        .isEqualTo(height);
  }

  @Test
  void transactionsAreFoundAndFollowedByEvent() {
    String toBob = "transfer.recipient='" + BOB + "'";
    Socket socket = new Socket("chrome-extension://dmkamcknogkgcdfhhbddcghachkejeap");
    socket.subscribe("tm.event='Tx' AND " + toBob);
    commit(sign(TestChain.call(TestChain.ALICE, "count", "").build()));
    List<String> hashes =
        Stream.generate(() -> commit(payment()).path("hash").asText()).limit(3).toList();

    for (String hash : hashes) {
      assertThat(socket.next().at("/result/events/tx.hash/0").asText()).isEqualTo(hash);
    }
    JsonNode page = get("tx_search?per_page=2&page=2&order_by=\"desc\"&query=\"" + toBob + "\"");
    assertThat(page.at("/result/total_count").asText()).isEqualTo("3");
    assertThat(page.at("/result/txs").findValuesAsText("hash")).containsExactly(hashes.get(0));
    assertThat(send(AppConfig.API_ADDRESS, "cosmos/tx/v1beta1/txs?query=" + toBob, "").body())
        .contains(hashes);

    assertThat(socket.call("unsubscribe_all", Json.object()).has("result")).isTrue();
    commit(payment());
    assertThat(socket.call("health", Json.object()).path("result")).isEmpty();
  }

  @Test
  void mistakesGetCometBftsCodes() {
    ByteString tx = payment();
    commit(tx);
    assertThat(commit(ByteString.copyFromUtf8("junk")).at("/check_tx/code").asInt()).isEqualTo(2);
    assertThat(
            post(call("broadcast_tx_sync", Json.object().put("tx", tx.toByteArray())))
                .at("/error/data")
                .asText())
        .isEqualTo("tx already exists in cache");
    assertThat(get("tx?hash=0xAB").at("/error/data").asText()).isEqualTo("tx (AB) not found");
    assertThat(get("block?height=999").at("/error/data").asText())
        .contains("current blockchain height");
    assertThat(get("tx_search?query=\"tx.height>0\"&page=2").at("/error/data").asText())
        .contains("[1, 1]");
    assertThat(get("abci_query?path=\"/vatchain.v1.Dev/Save\"").at("/result/response/log").asText())
        .contains("gRPC and REST only");
    assertThat(post("{").at("/error/code").asInt()).isEqualTo(-32700);
    assertThat(post("5").at("/error/code").asInt()).isEqualTo(-32600);
    String batch =
        List.of(
                call("subscribe", Json.object()),
                call("block", Json.object().put("height", 1)),
                call("tx", Json.object().put("hash", "!")))
            .toString();
    assertThat(post(batch).findValuesAsText("code")).containsExactly("-32601", "-32602", "-32602");
  }

  @Test
  void onlyLocalPagesMayCall() {
    for (Setting<?> listener : List.of(AppConfig.COMETBFT_RPC, AppConfig.API_ADDRESS)) {
      for (String local : List.of("http://localhost:5173", "http://127.0.0.1", "https://[::1]:8")) {
        assertThat(
                send(listener, "health", "", "Origin", local)
                    .headers()
                    .allValues("Access-Control-Allow-Origin"))
            .containsExactly(local);
      }
      for (String other :
          List.of("https://localhost.example", "http://127.0.0.1.example", "null")) {
        assertThat(send(listener, "health", "", "Origin", other).statusCode()).isEqualTo(403);
      }
      assertThat(send(listener, "health", "", "Sec-Fetch-Site", "cross-site").statusCode())
          .isEqualTo(403);
      String[] link = {"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"};
      assertThat(send(listener, "health", "", link).statusCode()).isNotEqualTo(403);
      assertThat(send(listener, "broadcast_tx_sync?tx=0x00", "", link).statusCode()).isEqualTo(403);
    }
    assertThatThrownBy(() -> new Socket("https://dapp.example"))
        .hasCauseInstanceOf(WebSocketHandshakeException.class);
  }

  @Test
  void timeMovesAndASavedStateComesBackEvenAfterARestart() {
    assertThat(count()).isEqualTo("1");
    JsonNode saved = steer("save", "{\"name\": \"one\"}");
    long savedSequence = sequence;
    String later =
        commit(sign(TestChain.call(TestChain.ALICE, "count", "").build())).path("hash").asText();
    Instant moved =
        Instant.parse(steer("advance_time", "{\"seconds\": 7300}").path("time").asText());
    assertThat(moved).isAfter(Instant.parse(saved.path("time").asText()).plusSeconds(7300));

    assertThat(steer("restore", "{\"name\": \"one\"}")).isEqualTo(saved);
    assertThat(get("tx?hash=0x" + later).at("/error/data").asText()).endsWith("not found");
    sequence = savedSequence;
    assertThat(count()).isEqualTo("2");
    assertThat(latestTime()).isBefore(moved);

    steer("advance_time", "{\"seconds\": 90000}");
    node.close();
    restart();
    assertThat(latestTime()).isAfter(moved);
    steer("restore", "{\"name\": \"one\"}");
    sequence = savedSequence;
    assertThat(count()).isEqualTo("2");

    assertThat(steer("restore", "{\"name\": \"two\"}").path("message").asText()).contains("[one]");
    assertThat(steer("save", "{\"name\": \"../x\"}").path("message").asText()).contains("letters");
    for (long seconds : List.of(-1L, 0L, Long.MAX_VALUE)) {
      assertThat(
              steer("advance_time", "{\"seconds\": \"" + seconds + "\"}").path("message").asText())
          .contains("forward by 1 to");
    }
  }

  @Test
  void queriesWaitForARestoreAndDoNotFail() {
    steer("save", "{\"name\": \"start\"}");
    CompletableFuture<Void> restoring =
        CompletableFuture.runAsync(
            () -> IntStream.range(0, 5).forEach(i -> steer("restore", "{\"name\": \"start\"}")));
    while (!restoring.isDone()) {
      assertThat(send(AppConfig.API_ADDRESS, "vatchain/v1/call/teller/count", "").body())
          .contains("FULFILLED");
    }
    restoring.join();
  }

  /** Both must have the same keys, and values of one kind, except where the real one has none. */
  private static void assertShape(String path, JsonNode ours, JsonNode real) {
    if (real.isNull() || (ours.isNull() && path.endsWith("/key"))) {
      assertThat(ours.isMissingNode()).as(path).isFalse();
      return;
    }
    assertThat(ours.getNodeType()).as(path).isEqualTo(real.getNodeType());
    if (real.isObject()) {
      assertThat(Lists.newArrayList(ours.fieldNames()))
          .as(path)
          // The kvstore has no state to begin with, and leaves these at defaults that are not
          // written.
          .filteredOn(
              key -> real.has(key) || !key.matches("app_state|data|events|gas_wanted|gas_used"))
          .containsExactlyInAnyOrderElementsOf(real::fieldNames);
      real.forEachEntry((key, value) -> assertShape(path + "/" + key, ours.path(key), value));
    } else if (!real.isEmpty() && !path.endsWith("/listeners")) {
      assertShape(path + "/0", ours.path(0), real.path(0));
    } else if (real.isTextual() && !real.asText().isEmpty()) {
      assertThat(ours.asText())
          .as(path)
          .matches(real.asText().equals("1") ? "[0-9]+" : "[0-9A-F]{40,}");
    }
  }

  private String count() {
    JsonNode sent = commit(sign(TestChain.call(TestChain.ALICE, "count", "").build()));
    String outcome = "vatchain/v1/outcomes/" + sent.path("hash").asText() + "/0";
    return json(send(AppConfig.API_ADDRESS, outcome, "")).path("result").asText();
  }

  private Instant latestTime() {
    return Instant.parse(get("status").at("/result/sync_info/latest_block_time").asText());
  }

  private ByteString payment() {
    return sign(TestChain.send(TestChain.ALICE, TestChain.BOB.address(), "5uist"));
  }

  private ByteString sign(Message message) {
    return TestChain.sign(TestChain.ALICE, sequence++, message);
  }

  private JsonNode commit(ByteString tx) {
    return post(call("broadcast_tx_commit", Json.object().put("tx", tx.toByteArray())))
        .path("result");
  }

  private static String call(String method, JsonNode params) {
    return Json.object().put("id", 1).put("method", method).set("params", params).toString();
  }

  private JsonNode steer(String control, String body) {
    return json(send(AppConfig.API_ADDRESS, "vatchain/v1/dev/" + control, body));
  }

  private JsonNode get(String path) {
    return json(send(AppConfig.COMETBFT_RPC, path, ""));
  }

  private JsonNode post(String body) {
    return json(send(AppConfig.COMETBFT_RPC, "", body));
  }

  private static JsonNode json(HttpResponse<String> response) {
    return Json.parse("the answer", response.body());
  }

  private HttpResponse<String> send(
      Setting<?> listener, String path, String body, String... header) {
    HttpRequest.Builder request = HttpRequest.newBuilder(url(listener, path));
    if (header.length > 0) {
      request.headers(header);
    }
    if (!body.isEmpty()) {
      request.POST(HttpRequest.BodyPublishers.ofString(body));
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  private URI url(Setting<?> listener, String path) {
    String escaped = path.replace("\"", "%22").replace(">", "%3E");
    return URI.create("http://" + node.address(listener) + "/" + escaped);
  }

  private final class Socket {
    private final TextMessages messages = new TextMessages();
    private final WebSocket socket;

    Socket(String origin) {
      URI address = URI.create("ws://" + node.address(AppConfig.COMETBFT_RPC) + "/websocket");
      socket =
          HTTP.newWebSocketBuilder().header("Origin", origin).buildAsync(address, messages).join();
    }

    void subscribe(String query) {
      assertThat(call("subscribe", Json.array().add(query)).path("result")).hasToString("{}");
    }

    JsonNode call(String method, JsonNode params) {
      socket.sendText(DevRpcTest.call(method, params), true).join();
      return next();
    }

    JsonNode next() {
      return messages.next();
    }
  }
}
