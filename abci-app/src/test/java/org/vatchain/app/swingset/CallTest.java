package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.vstorage.QueryDataRequest;

/** Calls to a vat, and the vat's calls to the chain. */
class CallTest {
  private static final Address TELLER = VatName.addressOf("teller");

  @TempDir Path directory;

  private TestChain chain;

  @BeforeEach
  void start() {
    chain = TestChain.start(directory, CONFIG, TestChain.withParams("{\"outcome_blocks\": 5}"));
  }

  @AfterEach
  void stop() {
    chain.close();
  }

  @Test
  void aVatLearnsWhoCalledAndWithWhatFunds() {
    String result = chain.fulfil(ALICE, funded("whoAmI", "", "7uist"));
    assertThat(Json.parse("result", result))
        .isEqualTo(
            Json.parse(
                "expected",
                "{\"sender\":\""
                    + ALICE.address()
                    + "\",\"funds\":[{\"denom\":\"uist\",\"amount\":\"7\"}]}"));
    assertThat(chain.abci().balances(TELLER)).hasToString("7uist");
    assertThat(ask("getAddress")).isEqualTo("\"" + TELLER + "\"");
    assertThat(ask("getBalance", "uist")).isEqualTo("\"7\"");
  }

  @Test
  void aRejectedCallReturnsItsFunds() {
    assertThat(chain.reject(ALICE, funded("refuse", "", "7uist"))).contains("the teller says no");
    assertThat(chain.reject(ALICE, funded("noSuchMethod", "", "7uist"))).contains("noSuchMethod");
    assertThat(chain.abci().balances(ALICE.address()).amountOf("uist")).isEqualTo(1000);
  }

  @Test
  void aVatPaysOutWhatItHasAndNoMore() {
    chain.run(ALICE, TestChain.send(ALICE, TELLER, "10uist"));
    String args = "[\"%s\", [{\"denom\": \"uist\", \"amount\": \"%s\"}]]";
    chain.fulfil(ALICE, TestChain.call(ALICE, "pay", args.formatted(BOB.address(), 6)).build());
    assertThat(
            chain.reject(
                ALICE, TestChain.call(ALICE, "pay", args.formatted(BOB.address(), 5)).build()))
        .contains("INSUFFICIENT_FUNDS");
    assertThat(
            chain.reject(
                ALICE, TestChain.call(ALICE, "pay", args.formatted(BOB.address(), -1)).build()))
        .contains("INVALID_COINS");
    assertThat(
            chain.reject(
                ALICE, TestChain.call(ALICE, "pay", args.formatted(BOB.address(), 0)).build()))
        .contains("INVALID_COINS", "not all zero");
    assertThat(
            chain.reject(
                ALICE, TestChain.call(ALICE, "pay", args.formatted(Outcomes.ESCROW, 1)).build()))
        .contains("not allowed to receive");
    assertThat(chain.reject(ALICE, TestChain.call(ALICE, "ask", "[\"mint\", []]").build()))
        .contains("UNKNOWN_METHOD");
    assertThat(chain.abci().balances(BOB.address()).amountOf("uist")).isEqualTo(1006);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          teller | count | (a             | 18 | is not valid JSON
          teller | count | {}             | 18 | must be a JSON array
          teller | count | [{"a":1,"a":2}] | 18 | appears twice
          teller | ''    | []             | 18 | method must have
          nobody | count | []             | 38 | no vat named "nobody"
          """)
  void refusesAMalformedCall(String vat, String method, String args, int code, String problem) {
    ExecTxResult result = chain.run(ALICE, TestChain.call(ALICE, method, args).setVat(vat).build());
    assertThat(result.getCode()).isEqualTo(code);
    assertThat(result.getLog()).contains(problem);
  }

  @Test
  void aFailedTransactionQueuesNothing() {
    MsgCall count = TestChain.call(ALICE, "count", "").build();
    assertThat(chain.run(ALICE, count, TestChain.send(ALICE, TELLER, "1001uist")).getCode())
        .isEqualTo(5);
    assertThat(chain.fulfil(ALICE, count)).isEqualTo("1");
  }

  @Test
  void forgetsOnlySettledOutcomes() {
    ByteString tx =
        chain.sign(
            ALICE,
            TestChain.call(ALICE, "hang", "").build(),
            TestChain.call(ALICE, "count", "").build());
    chain.block(tx);
    IntStream.range(0, 5).forEach(i -> chain.block());
    assertThat(chain.outcome(tx, 1).getResult()).isEqualTo("1");
    chain.block();
    assertThatThrownBy(() -> chain.outcome(tx, 1)).hasMessageContaining("NotFound");
    assertThat(chain.outcome(tx, 0).getState()).isEqualTo(QueryOutcomeResponse.State.PENDING);
  }

  @Test
  void publishesStreamCellsThatReadersCanStepBackThrough() {
    chain.block(
        chain.sign(ALICE, asking("setValue", "a.b", "$0"), asking("setValue", "a.b", "\"two\"")));
    chain.run(ALICE, asking("setValue", "a.b", "three"));
    assertThat(data("published.teller.a.b", 3))
        .isEqualTo("{\"blockHeight\":\"3\",\"values\":[\"three\"]}");
    assertThat(data("published.teller.a.b", 2))
        .isEqualTo("{\"blockHeight\":\"2\",\"values\":[\"$0\",\"\\\"two\\\"\"]}");
    assertThat(data("published.teller.a.b", 1)).isEmpty();
    assertThat(data("published.teller.a", 0)).isEmpty();
    assertThat(chain.abci().storageChildren("")).containsExactly("published");
    assertThat(chain.abci().storageChildren("published.teller")).containsExactly("a");

    ByteString rawKey =
        ByteString.copyFromUtf8(String.join("\0", "4", "published", "teller", "a", "b"));
    assertThat(chain.abci().query("store/vstorage/key", rawKey, 0, false).getValue().toStringUtf8())
        .startsWith("\0{\"blockHeight\"");
    assertThat(chain.reject(ALICE, asking("setValue", "..other", "x"))).contains("a storage path");
  }

  @Test
  void keepsConsoleLinesWithControlCharactersEscaped() {
    chain.fulfil(ALICE, TestChain.call(ALICE, "say", "[\"one\\nINFO two\\u001b[2J\"]").build());
    assertThat(chain.node().chain().announcer().consoles().recent("teller", 0).getLinesList())
        .extracting(QueryConsoleResponse.Line::getText)
        .containsExactly("one\\nINFO two\\u001b[2J");
  }

  private String data(String path, long height) {
    return chain
        .abci()
        .query(
            org.vatchain.proto.vstorage.QueryGrpc.getDataMethod(),
            QueryDataRequest.newBuilder().setPath(path).build(),
            height)
        .getValue();
  }

  private String ask(String method, String... args) {
    return chain.fulfil(ALICE, asking(method, args));
  }

  private static MsgCall asking(String method, String... args) {
    ArrayNode json = Json.array().add(method);
    Stream.of(args).forEach(json.addArray()::add);
    return TestChain.call(ALICE, "ask", json.toString()).build();
  }

  private static MsgCall funded(String method, String args, String funds) {
    return TestChain.call(ALICE, method, args).addAllFunds(Coins.parse(funds).toProto()).build();
  }
}
