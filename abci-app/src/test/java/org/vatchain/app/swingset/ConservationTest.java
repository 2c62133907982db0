package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.bank.QueryGrpc;
import org.vatchain.proto.bank.QueryTotalSupplyRequest;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** Sends, deposits, payouts, rejections, faults and endings, at random, make and lose no coin. */
class ConservationTest {
  private static final int BLOCKS = 50;
  private static final List<PrivateKey> USERS = List.of(ALICE, BOB);
  private static final List<String> VATS = List.of("teller", "second", "greeter");
  private static final List<Address> HOLDERS =
      Stream.of(
              Stream.of(AUTHORITY, ALICE, BOB).map(PrivateKey::address),
              VATS.stream().map(VatName::addressOf),
              Stream.of(Outcomes.ESCROW, Bank.FEE_COLLECTOR))
          .flatMap(addresses -> addresses)
          .toList();

  /** The budgets are tight, so that calls are still queued when their vats end. */
  private static final Genesis GENESIS =
      TestChain.withParams(
              "{\"foreground_computrons\": 1, \"background_computrons\": 200000, \"delivery_computrons_max\": 20000000}")
          .withBundle("greeter", Json.parse("bundle", Greeter.BUNDLE.json().text()))
          .withVat(new VatSpec("greeter", new Code.JavaScript("greeter"), "{}", true, false, true));

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyDenominationIsConserved(long seed) {
    Random random = new Random(seed);
    Coins supply = TestChain.WEALTH.plus(TestChain.WEALTH).plus(TestChain.WEALTH);
    Map<ByteString, Coins> unsettled = new HashMap<>();
    Set<QueryOutcomeResponse.State> seen = new HashSet<>();
    try (TestChain chain = TestChain.start(directory, CONFIG, GENESIS)) {
      for (int block = 0; block < BLOCKS || !unsettled.isEmpty(); block++) {
        assertThat(block).as("blocks until every call has settled").isLessThan(4 * BLOCKS);
        List<Message> messages = USERS.stream().map(user -> userMessage(random, user)).toList();
        List<ByteString> txs = new ArrayList<>();
        if (block < BLOCKS) {
          IntStream.range(0, USERS.size())
              .forEach(i -> txs.add(chain.sign(USERS.get(i), messages.get(i))));
          txs.add(chain.sign(AUTHORITY, authorityMessage(random)));
        } else {
          txs.add(
              chain.sign(
                  AUTHORITY,
                  VATS.stream().map(ConservationTest::terminate).toArray(Message[]::new)));
        }
        List<ExecTxResult> results = chain.abci().block(txs).getTxResultsList();
        for (int i = 0; block < BLOCKS && i < USERS.size(); i++) {
          if (results.get(i).getCode() == 0 && messages.get(i) instanceof MsgCall call) {
            unsettled.put(txs.get(i), Coins.fromProto(call.getFundsList()));
          }
        }
        unsettled.keySet().forEach(tx -> seen.add(chain.outcome(tx, 0).getState()));
        unsettled
            .keySet()
            .removeIf(tx -> chain.outcome(tx, 0).getState() != QueryOutcomeResponse.State.PENDING);

        assertThat(HOLDERS.stream().map(chain.abci()::balances).reduce(Coins::plus))
            .hasValue(supply);
        Coins pending = unsettled.values().stream().reduce(Coins.NONE, Coins::plus);
        chain
            .abci()
            .balances(Outcomes.ESCROW)
            .amounts()
            .forEach(
                (denom, held) -> assertThat(held).isLessThanOrEqualTo(pending.amountOf(denom)));
      }
      assertThat(
              chain
                  .abci()
                  .query(
                      QueryGrpc.getTotalSupplyMethod(),
                      QueryTotalSupplyRequest.getDefaultInstance(),
                      0)
                  .getSupplyList())
          .isEqualTo(supply.toProto());
    }
    assertThat(seen).hasSize(3);
  }

  private static Message userMessage(Random random, PrivateKey user) {
    String coins = (1 + random.nextInt(40)) + "uist" + (random.nextBoolean() ? ",9ubld" : "");
    Address anyone = HOLDERS.get(random.nextInt(HOLDERS.size()));
    String payment =
        "[\"" + anyone + "\", [{\"denom\": \"uist\", \"amount\": \"" + random.nextInt(60) + "\"}]]";
    MsgCall.Builder call =
        TestChain.call(user, "count", "")
            .setVat(VATS.get(random.nextInt(2)))
            .addAllFunds(Coins.parse(coins).toProto());
    return switch (random.nextInt(9)) {
      case 0 -> TestChain.send(user, anyone, coins);
      case 1 -> call.setMethod("refuse").build();
      case 2 -> call.setMethod("hang").build();
      case 3, 4 -> call.setMethod("pay").setArgs(payment).build();
      case 5 -> call.setVat("greeter").setMethod("spin").build();
      case 6 ->
          call.setVat("greeter")
              .setMethod(random.nextBoolean() ? "greet" : "refund")
              .setArgs("[5]")
              .build();
      default -> call.build();
    };
  }

  private static Message authorityMessage(Random random) {
    String vat = VATS.get(random.nextInt(2));
    return random.nextInt(8) == 0
        ? terminate(vat)
        : MsgDeploy.newBuilder()
            .setSender(AUTHORITY.address().toString())
            .setName(vat)
            .setJava("teller")
            .build();
  }

  private static Message terminate(String vat) {
    return MsgTerminate.newBuilder().setSender(AUTHORITY.address().toString()).setVat(vat).build();
  }
}
