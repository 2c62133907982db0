package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.v1.MsgCall;

/** Who gets into a full mempool, and into a block. */
class AuctionTest {
  private static final long GAS = 200_001;
  private static final ImmutableList<PrivateKey> USERS =
      IntStream.range(0, 4)
          .mapToObj(i -> TestChain.key("user" + i))
          .collect(ImmutableList.toImmutableList());

  @TempDir Path directory;

  private TestChain chain;

  /** CometBFT's, in order of arrival. */
  private final List<ByteString> mempool = new ArrayList<>();

  private final Multiset<Integer> sequences = HashMultiset.create();

  @AfterEach
  void stop() {
    chain.close();
  }

  @Test
  void aFullLineNamesThePriceThatGetsInAndThatGoesFirst() {
    start("{\"inbound_max\": 2}");
    ByteString first = accepted(0, "a", "0.01");
    ByteString second = accepted(1, "a", "0.01");
    assertThat(refused(2, "a", "0.0109"))
        .matches(
            "no room among the calls to \"a\" \\(v\\d+\\);"
                + " a gas price of 0.011ubld would get in: mempool is full");
    ByteString dear = accepted(2, "a", "0.011");
    assertThat(block()).containsExactly(dear, first);
    assertThat(block()).containsExactly(second);
  }

  @Test
  void anOutbidCallIsDroppedWithThePriceButNotForBidsThatABlockTook() {
    start("{\"inbound_max\": 2}");
    ByteString cheap = accepted(0, "a", "0.01");
    accepted(1, "a", "0.02");
    accepted(1, "a", "0.02");
    assertThat(block()).hasSize(2);
    assertThat(mempool).containsExactly(cheap);

    accepted(1, "a", "0.02");
    accepted(1, "a", "0.02");
    commit(List.of());
    assertThat(mempool).hasSize(2).doesNotContain(cheap);
    assertThat(causeOfDropping(cheap))
        .contains("it was outbid", "calls to \"a\"", "0.022ubld would get in");
  }

  @Test
  void aCallBidsNoMoreThanItsSignersEarlierOnes() {
    start("{\"inbound_max\": 2}");
    ByteString cheap = accepted(0, "a", "0.01");
    ByteString dear = accepted(0, "a", "5");
    assertThat(refused(0, "a", "5")).contains("0.011ubld", "once its signer's cheaper");
    ByteString other = accepted(1, "a", "0.011");
    assertThat(block()).containsExactly(other, cheap);
    assertThat(block()).containsExactly(dear);
  }

  @Test
  void floodsLeaveAQuietVatRoomInTheMempoolAndInTheNextBlock() {
    start("{\"inbound_max\": 10}");
    for (int i = 0; i < 10; i++) {
      accepted(0, "a", "0.01009");
      accepted(1, "b", "0.01009");
    }
    accepted(2, "nobody", "0.01");
    assertThat(refused(2, "nobody-else", "0.01")).contains("inbound queue", "0.011ubld");
    ByteString quiet = accepted(3, "teller", "0.01");
    assertThat(block()).hasSize(10).contains(quiet);
  }

  @Test
  void heldCallsAndWhatFollowsThemTakeNoRoomFromOthersAtAnyPrice() {
    start("{\"inbound_max\": 4, \"backlog_max\": 16}");
    for (int i = 0; i < 4; i++) {
      accepted(0, "a", "0.01");
    }
    accepted(1, "a", "9");
    accepted(1, "b", "9");
    assertThat(refused(1, "b", "9")).contains("\"b\"", "wait for a busy vat");
    MsgSend send = TestChain.send(USERS.get(1), TestChain.BOB.address(), "1ubld");
    assertThat(offer(1, send, "9").getLog()).isEmpty();
    assertThat(offer(1, send, "9").getLog()).isEmpty();
    assertThat(offer(1, send, "9").getLog()).contains("the transactions that wait for busy vats");
    for (int i = 0; i < 4; i++) {
      accepted(2, "b", "0.01");
    }
  }

  @Test
  void aLargeHeldCallTakesRoomForItsBytes() {
    start("{\"inbound_max\": 8, \"backlog_max\": 4}");
    accepted(0, "a", "0.01");
    MsgCall large = call(1, "a").toBuilder().setArgs(" ".repeat(7 * 4096)).build();
    assertThat(chain.abci().check(sign(1, large, "0.01", 1_000_000)).getLog()).isEmpty();
    accepted(2, "b", "0.01");
    assertThat(refused(3, "b", "0.01")).contains("the transactions that wait for busy vats");
  }

  @Test
  void aProposerCountsTheCallsThatItHasTakenAgainstAVatsShare() {
    start("{\"backlog_max\": 8}");
    ByteString first = accepted(0, "a", "0.01");
    ByteString second = accepted(1, "a", "0.01");
    ByteString dear = accepted(2, "a", "0.02");
    assertThat(block()).containsExactly(dear, first);
    assertThat(mempool).containsExactly(second);
  }

  @Test
  void aStrandedCallIsToldThePriceToo() {
    start("{\"inbound_max\": 1}");
    ByteString call = accepted(0, "a", "0.01");
    for (int second = 0; second <= 120; second++) {
      assertThat(mempool).containsExactly(call);
      commit(List.of());
    }
    assertThat(causeOfDropping(call)).contains("no block has taken it", "0.011ubld would get in");
  }

  @Test
  void noPriceIsQuotedForMoreActionsThanABlockHolds() {
    start("{\"inbound_max\": 1}");
    MsgCall call = TestChain.call(TestChain.ALICE, "count", "").build();
    assertThat(chain.abci().check(chain.sign(TestChain.ALICE, call, call)).getLog())
        .contains("no room for 2 more of its 1 actions")
        .doesNotContain("price");
  }

  private void start(String params) {
    Genesis genesis = TestChain.withParams(params);
    for (PrivateKey user : USERS) {
      genesis = genesis.withAccount(user.address(), TestChain.WEALTH);
    }
    for (String vat : List.of("a", "b")) {
      genesis = genesis.withVat(new VatSpec(vat, new Code.Java("teller"), "{}", true, false, true));
    }
    chain = TestChain.start(directory, TestChain.CONFIG, genesis);
  }

  @CanIgnoreReturnValue
  private ByteString accepted(int user, String vat, String price) {
    assertThat(offer(user, call(user, vat), price).getLog()).isEmpty();
    return Iterables.getLast(mempool);
  }

  private String refused(int user, String vat, String price) {
    ResponseCheckTx verdict = offer(user, call(user, vat), price);
    assertThat(verdict.getCode()).isEqualTo(20);
    return verdict.getLog();
  }

  private ResponseCheckTx offer(int user, Message message, String price) {
    ByteString tx = sign(user, message, price, GAS);
    ResponseCheckTx verdict = chain.abci().check(tx);
    if (verdict.getCode() == 0) {
      mempool.add(tx);
      sequences.add(user);
    }
    return verdict;
  }

  private ByteString sign(int user, Message message, String price, long gas) {
    PrivateKey key = USERS.get(user);
    long number = chain.abci().account(key.address()).orElseThrow().getAccountNumber();
    Coins fee = GasPrices.parse(price + "ubld").feesFor(gas);
    return new TxSigner(key, TestChain.CHAIN_ID, number)
        .sign(TxSigner.body(List.of(message), ""), sequences.count(user), TxSigner.fee(gas, fee));
  }

  private static MsgCall call(int user, String vat) {
    return TestChain.call(USERS.get(user), "count", "").setVat(vat).build();
  }

  private List<ByteString> block() {
    List<ByteString> txs = chain.abci().prepare(mempool, 1 << 20);
    commit(txs);
    return txs;
  }

  private void commit(List<ByteString> txs) {
    assertThat(chain.abci().block(txs).getTxResultsList())
        .noneMatch(result -> result.getCode() == 20 || result.getCode() == 32);
    mempool.removeAll(txs);
    mempool.removeIf(tx -> chain.abci().recheck(tx).getCode() != 0);
  }

  private String causeOfDropping(ByteString tx) {
    return chain
        .node()
        .chain()
        .mempool()
        .evictionOf(Hash.of(tx.toByteArray()))
        .orElseThrow()
        .cause();
  }
}
