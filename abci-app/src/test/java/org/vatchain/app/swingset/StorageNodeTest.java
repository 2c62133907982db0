package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Transport;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.vstorage.QueryCapDataRequest;
import org.vatchain.proto.vstorage.QueryCapDataResponse;
import org.vatchain.proto.vstorage.QueryGrpc;

/** Agoric's API for storage nodes, as a JavaScript vat and its clients use it. */
class StorageNodeTest {
  private Town town;

  @BeforeEach
  void start(@TempDir Path directory) {
    AppConfig config = TestChain.CONFIG.with(AppConfig.ABCI_TRANSPORT, Transport.GRPC);
    town = new Town(TestChain.start(directory, config, Town.GENESIS));
    town.deploy(TestChain.ALICE, "shop");
    town.keep("shop", "root", "'chain', 'getStorageNode', []");
    town.keep("shop", "a", "'root', 'makeChildNode', ['a', {'sequence': false}]");
    town.keep("shop", "b", "'a', 'makeChildNode', ['b']");
    town.keep("shop", "c", "'a', 'makeChildNode', ['c', {'sequence': true}]");
  }

  @AfterEach
  void stop() {
    town.close();
  }

  @Test
  void eachChangeOfAPathIsOneEventAndEmptyDataDeletes() {
    long height = town.chain.height() + 1;
    assertThat(
            changes(
                set("a", "first"),
                set("a", "last"),
                set("b", "below"),
                set("c", ""),
                set("c", "x")))
        .containsExactly(
            change("3/published/shop/a", "last"),
            change("4/published/shop/a/b", "below"),
            change(
                "4/published/shop/a/c",
                "{\"blockHeight\":\"" + height + "\",\"values\":[\"\",\"x\"]}"));
    assertThat(changes(set("b", "other"), set("b", "below"))).isEmpty();

    assertThat(changes(set("a", ""))).containsExactly(change("3/published/shop/a", ""));
    assertThat(town.chain.abci().storageChildren("published.shop.a")).containsExactly("b", "c");
    assertThat(changes(Town.call("shop", "send", "'c', 'remove', []"), set("b", "")))
        .containsExactly(change("4/published/shop/a/b", ""), change("4/published/shop/a/c", ""));
    assertThat(town.chain.abci().storageChildren("")).isEmpty();
    try (StoreView state = town.chain.node().chain().view(0)) {
      assertThat(Billing.ACCOUNTS.get(state, Bytes.of("shop")).storageBytes()).isZero();
    }
    assertThat(town.refusal("shop", "'a', 'makeChildNode', ['d', {'sequence': 1}]"))
        .contains("sequence");
  }

  @Test
  void aStoreKeyFindsTheData() {
    town.send("shop", "'b', 'setValue', ['text']");
    JsonNode key =
        Json.parse("a key", town.send("shop", "'b', 'getStoreKey', []").replace('\'', '"'));
    ResponseQuery answer =
        town.chain
            .abci()
            .query(
                "/store/" + key.path("storeName").asText() + "/key",
                ByteString.copyFromUtf8(key.path("storeSubkey").asText()),
                0,
                false);

    assertThat(answer.getValue().toStringUtf8())
        .isEqualTo(key.path("dataPrefixBytes").asText() + "text");
  }

  @Test
  void capDataIsDecodedFromACellOrFromBareData() {
    String capData = "{\\'body\\': \\'#[1]\\', \\'slots\\': []}";
    town.send("shop", "'root', 'setValue', ['no capdata']");
    long height = town.chain.height() + 1;
    changes(set("b", capData), set("c", capData), set("c", capData));

    assertThat(capData(".a.b", "string"))
        .isEqualTo(QueryCapDataResponse.newBuilder().setValue("[1]").build());
    assertThat(capData(".a.c", "object"))
        .isEqualTo(
            QueryCapDataResponse.newBuilder()
                .setBlockHeight("" + height)
                .setValue("[1]\n[1]")
                .build());
    assertThatThrownBy(() -> capData(".a", "object")).hasMessageContaining("no data");
    assertThatThrownBy(() -> capData("", "object")).hasMessageContaining("not valid JSON");
    assertThatThrownBy(() -> capData(".a.b", "")).hasMessageContaining("remotable_value_format");
  }

  @Test
  void bulkyValuesTakeNoOtherEventsWithThemOverGrpc() {
    town.payer.fund("shop", "1000000ubld");
    List<String> events = town.events("", Town.call("shop", "bury", "5, 1000000"));

    assertThat(town.chain.abci().storageChildren("published.shop")).hasSize(5);
    assertThat(events).filteredOn(event -> event.startsWith("state_change")).hasSizeLessThan(5);
    assertThat(events).filteredOn(event -> event.startsWith("vat_outcome")).hasSize(1);
  }

  private QueryCapDataResponse capData(String below, String format) {
    QueryCapDataRequest request =
        QueryCapDataRequest.newBuilder()
            .setPath("published.shop" + below)
            .setRemotableValueFormat(format)
            .build();
    return town.chain.abci().query(QueryGrpc.getCapDataMethod(), request, 0);
  }

  @CanIgnoreReturnValue
  private List<String> changes(MsgCall... calls) {
    return town.events("state_change", calls);
  }

  private static MsgCall set(String node, String value) {
    return Town.call("shop", "send", "'" + node + "', 'setValue', ['" + value + "']");
  }

  private static String change(String path, String value) {
    String key = path.replace('/', '\0');
    return "state_change store=vstorage key=" + key + " anckey=\1" + key + "\1 value~" + value;
  }
}
