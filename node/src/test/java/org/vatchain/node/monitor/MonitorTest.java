package org.vatchain.node.monitor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.CONFIG;
import static org.vatchain.app.testing.TestChain.GENESIS;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.release.Release;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.ConsoleReader;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.node.Node;
import org.vatchain.proto.abci.RequestApplySnapshotChunk;
import org.vatchain.proto.abci.RequestListSnapshots;
import org.vatchain.proto.abci.RequestOfferSnapshot;
import org.vatchain.proto.abci.ResponseListSnapshots;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** The monitor's paths, on a real node. */
@Timeout(120)
class MonitorTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private static final TestChain.Starter NODE =
      (home, config, disk) -> Node.start(home, config, disk, Release.CURRENT);

  @TempDir Path directory;

  @Test
  void healthFailsUntilBlocksFlowAndWhenTheyStall() throws Exception {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE, NODE)) {
      assertThat(json(chain, "/health", 503).path("status").asText()).isEqualTo("waiting");

      chain.abci().initChain(TestChain.initChain(GENESIS).build());
      chain.block();
      assertThat(json(chain, "/health", 200).path("height").asLong()).isEqualTo(1);
      assertThat(send(chain.node(), "HEAD", "/health").statusCode()).isEqualTo(200);

      Thread.sleep(1100);
      assertThat(json(chain, "/health?stall=1", 503).path("status").asText()).isEqualTo("stalled");
    }
  }

  @Test
  void clientsOfARealNodeSeeItsHealthAndNoMore() throws Exception {
    try (TestChain chain =
            TestChain.start(directory, CONFIG.with(AppConfig.API_CORS, true), GENESIS, NODE);
        NodeClient client = NodeClient.connect(chain.node().address(AppConfig.GRPC_ADDRESS))) {
      chain.fulfil(ALICE, TestChain.call(ALICE, "say", "[\"psst\"]").build());
      HostAndPort rest = chain.node().address(AppConfig.API_ADDRESS);
      assertThat(send(rest, "GET", "/health").statusCode()).isEqualTo(200);
      for (String path : List.of("/", "/metrics", "/dashboard/calls", "/dashboard/main.js")) {
        assertThat(send(rest, "GET", path).statusCode()).as(path).isEqualTo(501);
      }
      assertThat(send(rest, "GET", "/vatchain/v1/console").statusCode()).isEqualTo(403);
      assertThat(
              chain.abci().query("/vatchain.v1.Query/Console", ByteString.EMPTY, 0, false).getLog())
          .contains("only at its monitor's address");
      assertThatThrownBy(() -> new ConsoleReader(client, Optional.empty()).lines("teller", 0))
          .hasMessageContainingAll("only at its monitor's address", "--monitor");

      HostAndPort monitor = chain.node().address(AppConfig.MONITOR_ADDRESS);
      assertThat(new ConsoleReader(client, Optional.of(monitor)).lines("teller", 0))
          .extracting(QueryConsoleResponse.Line::getText)
          .containsExactly("psst");
      assertThat(send(rest, "GET", "/health").headers().firstValue("Access-Control-Allow-Origin"))
          .isPresent();
      assertThat(
              send(monitor, "GET", "/health").headers().firstValue("Access-Control-Allow-Origin"))
          .isEmpty();
    }
  }

  @Test
  void clientsOfARealNodeAreToldWhereAnErrorIs() throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("broken.js"), "console.log('psst');\nthrow Error('no start');");
    Bundle bundle = Bundler.bundle(List.of(source)).get(0);
    Genesis genesis = GENESIS.withBundle("broken", Json.parse("the bundle", bundle.json().text()));
    try (TestChain chain = TestChain.start(directory.resolve("home"), CONFIG, genesis, NODE);
        NodeClient client = NodeClient.connect(chain.node().address(AppConfig.GRPC_ADDRESS))) {
      MsgDeploy deploy =
          MsgDeploy.newBuilder()
              .setSender(TestChain.AUTHORITY.address().toString())
              .setName("broken")
              .setBundleId(bundle.id())
              .setParameters("{}")
              .build();
      assertThat(chain.reject(TestChain.AUTHORITY, deploy))
          .contains("no start")
          .doesNotContain("broken.js");

      assertThat(new ConsoleReader(client, Optional.empty()).linesOrErrors("broken"))
          .extracting(QueryConsoleResponse.Line::getText)
          .containsExactly("broken.js:2: Error: no start");
      assertThat(
              send(chain.node().address(AppConfig.API_ADDRESS), "GET", "/vatchain/v1/errors")
                  .body())
          .contains("broken.js:2")
          .doesNotContain("psst");
    }
  }

  @Test
  void theMonitorNeedsNoRest() throws Exception {
    AppConfig alone =
        CONFIG.with(AppConfig.API_ENABLE, false).with(AppConfig.MONITOR_ADDRESS, "127.0.0.1:0");
    try (TestChain chain = TestChain.start(directory, alone, GENESIS, NODE)) {
      assertThat(json(chain, "/vatchain/v1/status", 200).path("height").asLong()).isEqualTo(1);
    }
  }

  @Test
  void aFillingDiskShowsInTheHealthAndTheMetrics() throws Exception {
    long quarter = directory.toFile().getUsableSpace() / 4;
    AppConfig config = CONFIG.with(AppConfig.MIN_FREE_DISK, quarter >> 20);
    try (TestChain chain = TestChain.start(directory, config, GENESIS, NODE)) {
      assertThat(json(chain, "/health", 200).at("/disk/low").asBoolean()).isTrue();
      assertThat(send(chain.node(), "GET", "/metrics").body()).contains("vatchain_disk_low 1.0");
    }
  }

  @Test
  void theDevChainServesThemToo() throws Exception {
    Home home = new Home(directory);
    Directories.create(home.config());
    JsonNode genesis = Json.object().put("chain_id", "dev").set("app_state", GENESIS.toJson());
    Files.writeString(home.genesisJson(), genesis.toString());
    try (AppServer node = Node.startDev(home, CONFIG, Duration.ofMinutes(1))) {
      assertThat(send(node.address(AppConfig.API_ADDRESS), "GET", "/").body()).contains("Timeline");
      assertThat(send(node, "GET", "/health").body()).contains("\"ok\"");
      assertThat(send(node, "GET", "/metrics").body()).contains("vatchain_blocks_total 1.0");
    }
  }

  @Test
  void aCallShowsInTheMetricsTheTimelineAndTheCalls() throws Exception {
    try (TestChain chain = TestChain.start(directory, CONFIG, GENESIS, NODE)) {
      chain.fulfil(ALICE, TestChain.call(ALICE, "ask", "[\"getAddress\", []]").build());
      long height = chain.height();
      await(chain, "/dashboard/live?after=" + (height - 1), "/blocks/0");

      assertThat(send(chain.node(), "GET", "/metrics").body().lines())
          .contains("vatchain_height " + (double) height, "vatchain_txs_total 1.0")
          .contains("vatchain_healthy 1.0", "vatchain_commit_seconds_count " + height)
          .anyMatch(line -> line.matches("vatchain_vat_steps_total.name=\"teller\".* [1-9].*"))
          .anyMatch(line -> line.startsWith("jvm_memory_used_bytes"));

      JsonNode block = json(chain, "/dashboard/live?after=1", 200).at("/blocks/0");
      assertThat(block.at("/rows/0/name").asText()).isEqualTo("teller");
      long ran = block.at("/rows/0/bars/0/0").asLong();
      assertThat(ran)
          .isBetween(
              block.at("/finalizing/startMicros").asLong(),
              block.at("/committing/startMicros").asLong());

      String vat = block.at("/rows/0/vat").asText();
      String step = block.at("/rows/0/bars/0/3").asText();
      JsonNode followed = json(chain, "/dashboard/call?id=" + vat + "/" + step, 200);
      assertThat(followed.at("/call/state").asText()).isEqualTo("fulfilled");
      assertThat(followed.path("steps").findValuesAsText("type"))
          .containsExactly("deliver", "notify");
      assertThat(json(chain, "/dashboard/sizes?vats=" + vat, 200).path(vat).asLong()).isPositive();
    }
  }

  @Test
  void callsChangesAndEndsAreListedWithTheirTransactions() throws Exception {
    try (TestChain chain = TestChain.start(directory, CONFIG, GENESIS, NODE)) {
      ByteString said = chain.sign(ALICE, TestChain.call(ALICE, "say", "[\"psst\"]").build());
      chain.block(said);
      chain.reject(ALICE, TestChain.call(ALICE, "toString", "[]").build());
      String authority = TestChain.AUTHORITY.address().toString();
      chain.fulfil(
          TestChain.AUTHORITY,
          MsgTerminate.newBuilder().setSender(authority).setVat("teller").setReason("old").build());
      await(chain, "/dashboard/live?after=" + (chain.height() - 1), "/blocks/0");

      String alice = ALICE.address().toString();
      assertThat(json(chain, "/dashboard/calls?find=teller", 200).path("calls"))
          .extracting(
              call ->
                  Stream.of("type", "sender", "state", "result")
                      .map(key -> call.path(key).asText())
                      .collect(joining(" ")))
          .startsWith(
              "end " + authority + " fulfilled old",
              "deliver " + alice + " rejected target has no method \"toString\"")
          .endsWith("create  fulfilled ");
      String action = MessageContext.idOf(Hash.of(said.toByteArray()), 0);
      JsonNode followed = json(chain, "/dashboard/call?id=" + action, 200);
      assertThat(followed.at("/call/sender").asText()).isEqualTo(alice);
      assertThat(followed.at("/lines/0/text").asText()).isEqualTo("psst");
      String vat = followed.at("/call/vat").asText();
      assertThat(json(chain, "/dashboard/vat?vat=" + vat, 200).at("/changes/0/name").asText())
          .isEqualTo("teller");
    }
  }

  @Test
  void snapshotsAndARestoreShow() throws Exception {
    AppConfig eachBlock = CONFIG.with(AppConfig.SNAPSHOT_INTERVAL, 1L);
    try (TestChain source = TestChain.start(directory.resolve("source"), eachBlock, GENESIS, NODE);
        TestChain joiner = new TestChain(directory.resolve("joiner"), CONFIG, Disk.DURABLE, NODE)) {
      assertThat(await(source, "/dashboard/snapshots", "/kept/0/height").asLong()).isEqualTo(1);

      var listed =
          (ResponseListSnapshots) source.abci().call(RequestListSnapshots.getDefaultInstance());
      joiner
          .abci()
          .call(
              RequestOfferSnapshot.newBuilder()
                  .setSnapshot(listed.getSnapshots(0))
                  .setAppHash(source.abci().info().getLastBlockAppHash())
                  .build());
      JsonNode health = json(joiner, "/health", 200);
      assertThat(health.path("status").asText()).isEqualTo("restoring");
      assertThat(health.path("restore"))
          .hasToString("{\"height\":1,\"chunksApplied\":0,\"chunks\":1}");

      byte[] chunk = new Snapshots(source.home()).store().get(1).chunk(0);
      joiner
          .abci()
          .call(
              RequestApplySnapshotChunk.newBuilder().setChunk(ByteString.copyFrom(chunk)).build());
      assertThat(json(joiner, "/health", 200).at("/restore/chunksApplied").asInt()).isEqualTo(1);

      joiner.block();
      assertThat(json(joiner, "/health", 200).path("status").asText()).isEqualTo("ok");
    }
  }

  @Test
  void pagesAreReadOnlyAndRefuseBadInputByName() throws Exception {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE, NODE)) {
      assertThat(
              send(chain.node(), "GET", "/").headers().firstValue("Content-Security-Policy").get())
          .startsWith("default-src 'none'; script-src 'self';")
          .doesNotContain("unsafe");
      assertThat(send(chain.node(), "POST", "/dashboard/live").statusCode()).isEqualTo(405);
      assertThat(json(chain, "/cosmos/base/tendermint/v1beta1/syncing", 503).toString())
          .contains("does not answer");
      assertThat(json(chain, "/health?stall=soon", 400).toString()).contains("stall", "soon");
      assertThat(json(chain, "/dashboard/calls?kind=odd", 400).toString()).contains("kind", "odd");
      assertThat(json(chain, "/dashboard/sizes?vats=..", 400).toString()).contains("like v7");
      assertThat(json(chain, "/dashboard/call?id=v9/1", 404).toString()).contains("remembers");
      for (String path : List.of("/dashboard/none.js", "/dashboard/../Monitor.class")) {
        assertThat(json(chain, path, 501).toString()).contains("nothing is served");
      }
    }
  }

  private static JsonNode await(TestChain chain, String path, String pointer) throws Exception {
    while (json(chain, path, 200).at(pointer).isMissingNode()) {
      Thread.sleep(10);
    }
    return json(chain, path, 200).at(pointer);
  }

  private static JsonNode json(TestChain chain, String path, int status) throws Exception {
    HttpResponse<String> response = send(chain.node(), "GET", path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    return Json.parse(path, response.body());
  }

  private static HttpResponse<String> send(AppServer node, String verb, String path)
      throws Exception {
    return send(node.address(AppConfig.MONITOR_ADDRESS), verb, path);
  }

  private static HttpResponse<String> send(HostAndPort address, String verb, String path)
      throws Exception {
    URI url = URI.create("http://" + address + path);
    return HTTP.send(
        HttpRequest.newBuilder(url).method(verb, HttpRequest.BodyPublishers.noBody()).build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
