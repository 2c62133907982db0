package org.vatchain.app.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.reflection.v1.ServiceResponse;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.abci.RequestQuery;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.v1.QueryAppHashRequest;
import org.vatchain.proto.v1.QueryAppHashResponse;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryStatusRequest;
import org.vatchain.proto.v1.QueryStatusResponse;

/** Queries over ABCI, gRPC and REST, on a chain at height 15 that keeps heights from 4. */
@Timeout(60)
class QueriesTest {
  private static final String BALANCES = "/cosmos/bank/v1beta1/balances/" + BOB.address();
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final Map<Long, ByteString> APP_HASHES = new HashMap<>();

  private static TestChain chain;
  private static ManagedChannel channel;

  /** Gives Bob one more uist in each block. CometBFT's RPC is at a port that has just closed. */
  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    URI nobody;
    try (ServerSocket reserved = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      nobody = URI.create("http://127.0.0.1:" + reserved.getLocalPort());
    }
    chain =
        TestChain.start(
            directory,
            CONFIG.with(AppConfig.KEEP_HEIGHTS, 12L).with(AppConfig.COMETBFT_RPC, nobody),
            TestChain.GENESIS);
    for (long height = 2; height <= 15; height++) {
      APP_HASHES.put(
          height,
          chain
              .block(chain.sign(ALICE, TestChain.send(ALICE, BOB.address(), "1uist")))
              .getAppHash());
    }
    channel =
        ManagedChannelBuilder.forTarget(chain.node().address(AppConfig.GRPC_ADDRESS).toString())
            .usePlaintext()
            .build();
  }

  @AfterAll
  static void stop() {
    channel.shutdownNow();
    chain.close();
  }

  @Test
  void givesTheAppHashAtAHeightWithItsParts() {
    QueryAppHashResponse answer =
        QueryGrpc.newBlockingStub(channel)
            .appHash(QueryAppHashRequest.newBuilder().setHeight(7).build());
    assertThat(ByteString.fromHex(answer.getAppHash())).isEqualTo(APP_HASHES.get(7L));
    assertThat(answer.getKernelHash()).hasSize(64);
    assertThat(answer.getVatsList())
        .extracting(QueryAppHashResponse.VatHash::getName)
        .contains("teller");
    assertThat(answer.getStoresList())
        .extracting(QueryAppHashResponse.StoreHash::getName)
        .containsExactlyElementsOf(Lists.transform(Release.CURRENT.stores().keys(), StoreKey::name))
        .containsSubsequence("acc", "bank", "gov", "swingset", "upgrade", "vstorage");
  }

  @Test
  void aHeaderPicksTheHeightAndIsEchoed() throws Exception {
    Metadata.Key<String> key =
        Metadata.Key.of("x-cosmos-block-height", Metadata.ASCII_STRING_MARSHALLER);
    Metadata sent = new Metadata();
    sent.put(key, "4");
    AtomicReference<Metadata> received = new AtomicReference<>();
    QueryStatusResponse status =
        QueryGrpc.newBlockingStub(channel)
            .withInterceptors(
                MetadataUtils.newAttachHeadersInterceptor(sent),
                MetadataUtils.newCaptureMetadataInterceptor(received, new AtomicReference<>()))
            .status(QueryStatusRequest.getDefaultInstance());
    assertThat(List.of(status.getHeight(), received.get().get(key))).containsExactly(4L, "4");

    HttpRequest.Builder prefixed =
        request("/vatchain/v1/status").header("Grpc-Metadata-X-Cosmos-Block-Height", "6");
    assertThat(send(prefixed).headers().firstValue("x-cosmos-block-height")).hasValue("6");
    HttpResponse<String> past =
        send(request(BALANCES + "/by_denom?denom=uist").header(key.name(), "4"));
    assertThat(past.body()).isEqualTo("{\"balance\":{\"denom\":\"uist\",\"amount\":\"1003\"}}");
    assertThat(past.headers().firstValue(key.name())).hasValue("4");
  }

  @ParameterizedTest
  @CsvSource({"3, 18, pruned", "16, 26, in the future", "-1, 18, height < 0"})
  void saysWhenAHeightIsOutOfReach(long height, int code, String problem) {
    ResponseQuery answer =
        chain.abci().query("/vatchain.v1.Query/Status", ByteString.EMPTY, height, false);
    assertThat(answer.getCode()).isEqualTo(code);
    assertThat(answer.getLog()).contains(problem);
    assertThatThrownBy(
            () ->
                QueryGrpc.newBlockingStub(channel)
                    .appHash(QueryAppHashRequest.newBuilder().setHeight(height).build()))
        .hasMessageContaining(problem);
  }

  @Test
  void pagesByKeyByOffsetAndInReverse() throws Exception {
    JsonNode all = get("/cosmos/auth/v1beta1/accounts");
    assertThat(all.path("pagination").toString()).isEqualTo("{\"next_key\":null,\"total\":\"4\"}");
    assertThat(all.path("accounts").get(0).path("@type").asText())
        .isEqualTo("/cosmos.auth.v1beta1.BaseAccount");
    List<JsonNode> accounts = ImmutableList.copyOf(all.path("accounts"));
    for (boolean reverse : new boolean[] {false, true}) {
      List<JsonNode> walked = new ArrayList<>();
      JsonNode next = TextNode.valueOf("");
      while (!next.isNull()) {
        JsonNode page =
            get(
                "/cosmos/auth/v1beta1/accounts?pagination.limit=2&pagination.reverse="
                    + reverse
                    + "&pagination.key="
                    + next.asText());
        page.path("accounts").forEach(walked::add);
        next = page.path("pagination").path("next_key");
      }
      assertThat(walked).isEqualTo(reverse ? Lists.reverse(accounts) : accounts);
    }
    assertThat(
            get("/cosmos/auth/v1beta1/accounts?pagination.offset=3&pagination.limit=18446744073709551615")
                .path("accounts"))
        .containsExactlyElementsOf(accounts.subList(3, 4));
  }

  @ParameterizedTest
  @CsvSource({
    "/cosmos/auth/v1beta1/accounts/agoric1le9r20q8qctq6ce2y98jhnem4h8a55gy9njnma, 404, not found",
    "/cosmos/bank/v1beta1/balances/cosmos1x, 400, decoding bech32 failed",
    "/cosmos/bank/v1beta1/supply?pagination.limit=x, 400, uint64",
    "/cosmos/bank/v1beta1/supply?pagination.offset=100001, 400, page by key",
    "/cosmos/bank/v1beta1/supply?pagination.reverse=yes, 400, reverse is true or false",
    "/cosmos/bank/v1beta1/supply?pagination=1, 400, names no field",
    "/cosmos/bank/v1beta1/supply?unknown.field=1, 200, ubld",
    "/cosmos/tx/v1beta1/txs?query=a&order_by=desc, 400, ORDER_BY_DESC",
    "/cosmos/tx/v1beta1/txs?events=a&events=b&orderBy=2, 503, there is no CometBFT",
    "/agoric/vstorage/data/a..b, 400, a storage path",
    "/agoric/vstorage/capdata/a?remotableValueFormat=object&itemFormat=flat, 400, no data",
    "/vatchain/v1/vats/nobody, 404, not found",
    "/cosmos/base/tendermint/v1beta1/blocks/latest, 503, there is no CometBFT",
    "/cosmos/base/tendermint/v1beta1/blocks/0, 400, greater than 0",
    "/cosmos/base/tendermint/v1beta1/validatorsets/0, 400, greater than 0",
    "/cosmos/tx/v1beta1/txs/block/0, 400, greater than 0",
    "/cosmos/bank/v1beta1/params, 200, '{\"params\":{\"send_enabled\":[],\"default_send_enabled\":true}}'",
    "/cosmos/bank/v1beta1/denoms_metadata, 200, '{\"metadatas\":[],\"pagination\":{\"next_key\":null'",
    "/cosmos/auth/v1beta1/module_accounts, 200, '\"name\":\"fee_collector\",\"permissions\":[]'",
    "/cosmos/auth/v1beta1/module_accounts/fee_collector, 200, /cosmos.auth.v1beta1.ModuleAccount",
    "/cosmos/auth/v1beta1/module_accounts/nobody, 404, not found",
    "/cosmos/group/v1/groups, 501, nothing is served",
    "/cosmos/staking/v1beta1/delegations/anyone, 400, not an address",
    "/vatchain/v1/vats/teller, 200, java-1"
  })
  void restAnswersWithTheRightStatus(String path, int status, String words) throws Exception {
    HttpResponse<String> response = send(request(path));
    assertThat(response.body()).contains(words);
    assertThat(response.statusCode()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"1 t T true True TRUE, uist, 2", "0 f F false False FALSE, ubld, 0"})
  void readsBooleansAsGoDoes(String spellings, String first, String total) throws Exception {
    for (String flag : Splitter.on(' ').split(spellings)) {
      JsonNode page =
          get(
              "/cosmos/bank/v1beta1/supply?pagination.limit=1&pagination.reverse=%s&pagination.count_total=%s"
                  .formatted(flag, flag));
      assertThat(page.at("/supply/0/denom").asText()).as(flag).isEqualTo(first);
      assertThat(page.at("/pagination/total").asText()).as(flag).isEqualTo(total);
    }
  }

  @Test
  void simulatesOverRest() throws Exception {
    ByteString tx = chain.sign(ALICE, TestChain.call(ALICE, "count", "").build());
    String body = Json.object().put("tx_bytes", tx.toByteArray()).toString();
    assertThat(
            send(request("/cosmos/tx/v1beta1/simulate")
                    .POST(HttpRequest.BodyPublishers.ofString(body)))
                .body())
        .contains("gas_used", "/vatchain.v1.MsgCallResponse");
  }

  @Test
  void aRawSignerIsAnAddressInJson() {
    MsgSendChunk chunk =
        MsgSendChunk.newBuilder().setSubmitter(BOB.address().toByteString()).build();
    TxBody body = TxSigner.body(List.of(chunk), "");
    ProtoJson codec = new ProtoJson(chain.node().chain().modules());
    JsonNode json = codec.write(body);
    assertThat(json.at("/messages/0/submitter").asText()).isEqualTo(BOB.address().toString());
    assertThat(codec.read(body, json)).isEqualTo(body);
  }

  @Test
  void abciQueryGivesTheVersionAndNeitherBroadcastsNorNests() {
    assertThat(
            chain
                .abci()
                .query("/app/version", ByteString.EMPTY, 0, false)
                .getValue()
                .toStringUtf8())
        .isEqualTo(Version.RELEASE);
    for (String path :
        List.of(
            "/cosmos.tx.v1beta1.Service/BroadcastTx",
            "/cosmos.base.tendermint.v1beta1.Service/ABCIQuery")) {
      assertThat(chain.abci().query(path, ByteString.EMPTY, 0, false).getLog())
          .contains("gRPC and REST only");
    }
  }

  @Test
  void reflectionListsTheServices() throws Exception {
    BlockingClientCall<ServerReflectionRequest, ServerReflectionResponse> call =
        ServerReflectionGrpc.newBlockingV2Stub(channel).serverReflectionInfo();
    call.write(ServerReflectionRequest.newBuilder().setListServices("").build());
    assertThat(call.read().getListServicesResponse().getServiceList())
        .extracting(ServiceResponse::getName)
        .contains("vatchain.v1.Query", "cosmos.tx.v1beta1.Service");
    for (String type : List.of("cosmos.bank.v1beta1.MsgSend", "cosmos.crypto.secp256k1.PubKey")) {
      call.write(ServerReflectionRequest.newBuilder().setFileContainingSymbol(type).build());
      assertThat(call.read().hasFileDescriptorResponse()).as(type).isTrue();
    }
    call.halfClose();
  }

  @Test
  void noMalformedQueryFailsTheNode() {
    Random random = new Random(1);
    List<String> paths =
        new ArrayList<>(
            List.of("", "/", "/store/bank/key", "/store/none/key", "/store/bank/subspace"));
    new Queries(
            chain.node().chain(),
            TestChain.CONFIG,
            TestChain.NO_CONSENSUS,
            /* showsConsoles= */ true)
        .routes()
        .methods()
        .forEach(method -> paths.add("/" + method.getFullMethodName()));
    for (String path : paths) {
      for (int i = 0; i < 30; i++) {
        byte[] data = new byte[random.nextInt(12)];
        random.nextBytes(data);
        ByteString wellFramed =
            ByteString.copyFrom(
                new byte[] {(byte) (random.nextBoolean() ? 0x0A : 0x12), (byte) data.length});
        ByteString request =
            (i % 2 == 0 ? wellFramed : ByteString.EMPTY).concat(ByteString.copyFrom(data));
        assertThat(chain.abci().query(path, request, random.nextInt(18), true).getLog())
            .doesNotContain("Internal");
      }
    }
    Message notUtf8 = RequestQuery.newBuilder().setPathBytes(ByteString.fromHex("ff")).build();
    assertThat(((ResponseQuery) chain.abci().call(notUtf8)).getCode()).isEqualTo(6);
    assertThat(chain.node().stopped()).isNotDone();
  }

  private static JsonNode get(String path) throws Exception {
    return Json.parse("the response", send(request(path)).body());
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(
        URI.create("http://" + chain.node().address(AppConfig.API_ADDRESS) + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
