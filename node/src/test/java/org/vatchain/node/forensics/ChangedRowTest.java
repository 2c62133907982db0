package org.vatchain.node.forensics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.abci.RequestCheckTx;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.v1.MsgCall;

/** A row that changes on the disk is never used or served. The node stops when it reads it. */
@Timeout(120)
class ChangedRowTest {
  private static final String CAUSE = "does not match its checksum";
  private static final String ALICES_UIST =
      "key = x'020214" + TestChain.ALICE.address().bytes().hex() + Bytes.of("uist").hex() + "'";

  /** One bit away from 1000. */
  private static final String RICHER = "value = CAST('9000' AS BLOB)";

  private static final MsgSend SPEND =
      TestChain.send(TestChain.ALICE, TestChain.BOB.address(), "5000uist");
  private static final MsgCall GREET = Specimen.call("greeter", "greet", "[\"Ada\"]");

  private static Specimen specimen;

  @TempDir Path directory;
  private Home home;

  @BeforeAll
  static void make(@TempDir Path scratch) {
    specimen = new Specimen(scratch.resolve("specimen"));
  }

  @BeforeEach
  void copy() {
    home = specimen.copyTo(directory.resolve("home"));
  }

  @Test
  void aBalanceInABlock() {
    Specimen.tamper(home.host(), "UPDATE live SET " + RICHER + " WHERE " + ALICES_UIST);

    assertStops(chain -> chain.run(TestChain.ALICE, SPEND));
    assertThat(faults()).singleElement().asString().contains("uist of the bank store " + CAUSE);
  }

  @ParameterizedTest
  @ValueSource(strings = {RICHER, "key = CAST(key || 'x' AS BLOB)", "sum = sum + 1"})
  void aBalanceInAQuery(String change) {
    Specimen.tamper(home.host(), "UPDATE live SET " + change + " WHERE " + ALICES_UIST);

    assertStops(chain -> chain.abci().balances(TestChain.ALICE.address()));
    assertThat(faults()).isNotEmpty();
  }

  @Test
  void aBalanceOfAnEarlierHeight() {
    try (TestChain chain = Specimen.open(home)) {
      chain.run(TestChain.ALICE, TestChain.send(TestChain.ALICE, TestChain.BOB.address(), "1uist"));
    }
    Specimen.tamper(home.host(), "UPDATE past SET " + RICHER + " WHERE " + ALICES_UIST);
    ByteString key =
        ByteString.copyFrom(
            Bank.balancesOf(TestChain.ALICE.address()).key(Bytes.of("uist")).array());

    assertStops(chain -> chain.abci().query("/store/bank/key", key, Specimen.HEIGHT, false));
    assertThat(faults()).singleElement().asString().contains("of height 1 " + CAUSE);
  }

  @Test
  void aBalanceOverRest() throws IOException, InterruptedException {
    Specimen.tamper(home.host(), "UPDATE live SET " + RICHER + " WHERE " + ALICES_UIST);

    try (TestChain chain =
        new TestChain(
            home.root(), Specimen.CONFIG.with(AppConfig.API_ENABLE, true), Disk.DURABLE)) {
      URI balances =
          URI.create(
              "http://%s/cosmos/bank/v1beta1/balances/%s"
                  .formatted(
                      chain.node().address(AppConfig.API_ADDRESS), TestChain.ALICE.address()));
      HttpResponse<String> answer =
          HttpClient.newHttpClient()
              .send(HttpRequest.newBuilder(balances).build(), HttpResponse.BodyHandlers.ofString());

      assertThat(answer.statusCode()).isEqualTo(500);
      assertThat(answer.body()).doesNotContain("9000");
      assertThat(chain.node().stopped()).isCompletedExceptionally();
    }
  }

  @Test
  void aBalanceInCheckTx() {
    Specimen.tamper(
        home.host(), "UPDATE live SET " + RICHER + " WHERE CAST(key AS TEXT) LIKE '%ubld'");

    assertStops(
        chain ->
            chain
                .abci()
                .call(
                    RequestCheckTx.newBuilder().setTx(chain.sign(TestChain.ALICE, SPEND)).build()));
  }

  @Test
  void coinsThatNeverExistedAreFoundOnceTheHashesCoverThem() {
    Specimen.tamper(home.host(), "UPDATE live SET sum = NULL, " + RICHER + " WHERE " + ALICES_UIST);
    try (TestChain chain = Specimen.open(home)) {
      assertThat(chain.run(TestChain.ALICE, SPEND).getCode()).isZero();
    }

    assertThat(faults())
        .containsExactly("host: the balances add up to 11000uist, but the supply is 3000uist");
  }

  @Test
  void aJavaScriptVatsValue() {
    Specimen.tamper(
        specimen.directoryOf(home, "greeter"),
        "UPDATE kv SET value = CAST(replace(value, '#[3', '#[7') AS BLOB) WHERE CAST(key AS TEXT) LIKE '%scount'");

    assertStops(chain -> chain.settle(TestChain.BOB, GREET));
  }

  /** A row this large is not cached, so it is read in the middle of the delivery. */
  @Test
  void aJavaScriptVatsLargeValue() {
    Specimen.tamper(
        specimen.directoryOf(home, "greeter"),
        "UPDATE kv SET value = zeroblob(20000) WHERE CAST(key AS TEXT) LIKE '%scount'");

    assertStops(chain -> chain.settle(TestChain.BOB, GREET));
  }

  @Test
  void aJavaVatsValue() {
    Specimen.tamper(
        specimen.directoryOf(home, "hoarder"),
        "UPDATE kv SET value = CAST('#\"' || hex(key) || '\"' AS BLOB) WHERE CAST(key AS TEXT) LIKE 'vt/hoard/%'");

    assertStops(chain -> chain.settle(TestChain.BOB, Specimen.call("hoarder", "first", "[0]")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE kv SET value = zeroblob(32) WHERE key = CAST(char(6) || 'events' AS BLOB)",
        "UPDATE steps SET batch = CAST(replace(batch, 'Ada', 'Adc') AS BLOB) WHERE last_step = 4",
        "UPDATE steps SET head = (SELECT head FROM steps WHERE last_step = 4) WHERE last_step = 5"
      })
  void aKernelsValueOrSavedStep(String change) {
    Specimen.tamper(new KernelFiles(home.kernel()).kernel(), change);

    assertThatThrownBy(() -> Specimen.open(home))
        .isInstanceOf(Damage.class)
        .hasMessageContaining(CAUSE);
    assertThat(faults()).isNotEmpty().allMatch(fault -> fault.startsWith("kernel: "));
  }

  @Test
  void aVatsSavedStepInARollback() {
    Specimen.tamper(
        specimen.directoryOf(home, "greeter"),
        "UPDATE steps SET batch = CAST(replace(batch, '#[2', '#[6') AS BLOB)");
    assertThat(faults()).singleElement().asString().contains(CAUSE);
    AppServer.rollBack(home, Specimen.CONFIG, Specimen.HEIGHT - 1);

    assertThatThrownBy(
            () -> {
              try (TestChain chain = Specimen.open(home)) {
                chain.settle(TestChain.BOB, GREET);
              }
            })
        .hasMessageContaining(CAUSE);
  }

  private void assertStops(Consumer<TestChain> use) {
    try (TestChain chain = Specimen.open(home)) {
      assertThatThrownBy(() -> use.accept(chain));
      assertThat(chain.node().stopped()).isCompletedExceptionally();
      assertThatThrownBy(chain.node()::await)
          .isInstanceOf(Damage.class)
          .hasMessageContaining(CAUSE);
    } catch (Damage atStart) {
      assertThat(atStart).hasMessageContaining(CAUSE);
    }
  }

  private List<String> faults() {
    return Lists.transform(
        Verifier.verify(home).faults(), fault -> fault.part() + ": " + fault.problem());
  }
}
