package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.swingset.Bookkeeper.call;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.worker.passable.ArgumentLimits;

/** No caller can end a JavaScript vat, or part a credit from its coins. */
class HostileCallerTest {
  private static final List<String> ENDINGS = List.of("answer", "throw", "recurse", "loop", "hang");

  private Bookkeeper vat;
  private TestChain chain;

  @BeforeEach
  void start(@TempDir Path directory) {
    vat = new Bookkeeper(directory);
    chain = vat.chain;
  }

  @AfterEach
  void stop() {
    vat.close();
  }

  @Test
  void aFaultAfterAnAwaitRejectsTheCallAndTheVatLivesOn() {
    chain.fulfil(ALICE, call(ALICE, "deposit", "['answer', 0]", 5));

    assertThat(chain.reject(ALICE, call(ALICE, "act", "['recurse', 1]", 0)))
        .isEqualTo("the vat overflowed its stack");
    assertThat(chain.reject(ALICE, call(ALICE, "act", "['loop', 3]", 0))).contains("computrons");
    assertThat(vat.total()).isEqualTo(5);
  }

  @Test
  void theFirstDeliveryDecidesWhoseTheCoinsAre() {
    for (String ending : List.of("throw", "recurse", "loop")) {
      long before = vat.total();
      assertThat(
              chain
                  .settle(ALICE, call(ALICE, "deposit", "['" + ending + "', 0]", 7))
                  .getRefundedFunds())
          .isEqualTo("7uist");
      assertThat(vat.total()).isEqualTo(before);
      QueryOutcomeResponse late =
          chain.settle(ALICE, call(ALICE, "deposit", "['" + ending + "', 1]", 7));
      assertThat(late.getState()).isEqualTo(QueryOutcomeResponse.State.REJECTED);
      assertThat(late.getKeptFunds()).isEqualTo("7uist");
      assertThat(vat.total()).isEqualTo(before + 7);
    }
    assertThat(vat.uistOf(ALICE.address())).isEqualTo(1000 - 21);
  }

  @Test
  void anUpgradeAmidACallLeavesTheCreditItsCoins() {
    ByteString deposit = chain.sign(ALICE, call(ALICE, "deposit", "['hang', 1]", 500));
    chain.block(deposit);
    chain.fulfil(AUTHORITY, Bookkeeper.upgrade());

    assertThat(vat.total()).isEqualTo(500);
    assertThat(chain.outcome(deposit, 0).getResult()).contains("vatUpgraded");
    assertThat(vat.uistOf(ALICE.address())).isEqualTo(500);
  }

  @Test
  void onlyAPayableMethodTakesCoinsAndItCanSpendThemAtOnce() {
    assertThat(chain.reject(ALICE, call(ALICE, "read", "", 777)))
        .contains("\"read\" takes no coins", "payable");
    assertThat(chain.fulfil(ALICE, call(ALICE, "buy", "[30]", 100))).isEqualTo("\"bought\"");

    assertThat(vat.total()).isEqualTo(30);
    assertThat(vat.uistOf(ALICE.address())).isEqualTo(970);
  }

  @Test
  void anArgumentIsDeliveredOrRefusedAtTheDoor() {
    String deepest = "[".repeat(ArgumentLimits.DEPTH_MAX) + "]".repeat(ArgumentLimits.DEPTH_MAX);
    chain.fulfil(ALICE, call(ALICE, "read", deepest, 0));

    for (String arguments :
        List.of("[" + deepest + "]", "[" + "0,".repeat(ArgumentLimits.VALUES_MAX) + "0]")) {
      ExecTxResult result = chain.run(ALICE, call(ALICE, "read", arguments, 0));
      assertThat(result.getLog()).containsPattern("args.* (over|deeper than) \\d+");
    }
  }

  @Test
  void aHostsRefusalIsAFixedCodeAndText() {
    assertThat(chain.reject(ALICE, call(ALICE, "ask", "['pay', ['nobody', []]]", 0)))
        .isEqualTo("INVALID_ADDRESS: the recipient must be an address of this chain");
    String payment = "['pay', ['" + BOB.address() + "', [{'denom': 'uist', 'amount': 1}]]]";
    assertThat(chain.reject(ALICE, call(ALICE, "ask", payment, 0)))
        .isEqualTo("INSUFFICIENT_FUNDS: the vat has insufficient funds");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void theBooksAlwaysEqualTheBalance(long seed) {
    Random random = new Random(seed);
    long upgrades = 0;
    Set<QueryOutcomeResponse.State> seen = EnumSet.noneOf(QueryOutcomeResponse.State.class);
    for (int round = 0; round < 12; round++) {
      List<ByteString> calls = new ArrayList<>();
      for (int block = 0; block < 3; block++) {
        List<ByteString> txs = new ArrayList<>();
        for (PrivateKey user : List.of(ALICE, BOB)) {
          txs.add(chain.sign(user, randomCall(random, user), randomCall(random, user)));
        }
        calls.addAll(txs);
        if (random.nextInt(8) == 0) {
          txs.add(chain.sign(AUTHORITY, Bookkeeper.upgrade()));
          upgrades++;
        }
        assertThat(chain.abci().block(txs).getTxResultsList())
            .allMatch(result -> result.getCode() == 0);
      }
      // This waits behind all that was sent, and for the payments that it asked for.
      chain.fulfil(BOB, call(BOB, "act", "['answer', 3]", 0));

      assertThat(vat.total() + vat.uistOf(ALICE.address()) + vat.uistOf(BOB.address()))
          .isEqualTo(2000);
      assertThat(vat.starts()).isEqualTo(1 + upgrades);
      calls.forEach(tx -> seen.add(chain.outcome(tx, 0).getState()));
    }
    assertThat(seen).hasSize(3);
    assertThat(upgrades).isPositive();
    assertThat(vat.total()).isPositive();
  }

  private static MsgCall randomCall(Random random, PrivateKey user) {
    String how = "'" + ENDINGS.get(random.nextInt(ENDINGS.size())) + "', " + random.nextInt(3);
    int amount = 2 + random.nextInt(10);
    return switch (random.nextInt(6)) {
      case 0 -> call(user, "buy", "[1]", amount);
      case 1 -> call(user, "act", "[" + how + "]", random.nextInt(2) == 0 ? 0 : amount);
      case 2, 3 -> call(user, "withdraw", "[" + how + ", " + amount + "]", 0);
      default -> call(user, "deposit", "[" + how + "]", amount);
    };
  }
}
