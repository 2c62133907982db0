package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.comet.Block;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.ServiceGrpc;
import org.vatchain.proto.tx.SimulateRequest;
import org.vatchain.proto.tx.Tx;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgTerminate;

class MempoolTest {
  @TempDir Path directory;

  @Test
  void aJavaVatThatTheNodeLacksIsKeptOutOfBlocksAndNeverRejectedInOne() {
    MsgDeploy deploy =
        MsgDeploy.newBuilder()
            .setSender(TestChain.AUTHORITY.address().toString())
            .setName("new")
            .setJava("elsewhere")
            .build();
    try (TestChain chain = TestChain.start(directory)) {
      MsgDeploy strangers =
          deploy.toBuilder()
              .setSender(TestChain.BOB.address().toString())
              .setJava("teller")
              .build();
      assertThat(chain.abci().check(chain.sign(TestChain.BOB, strangers)).getLog())
          .contains("only the authority");
      ByteString tx = chain.sign(TestChain.AUTHORITY, deploy);
      assertThat(chain.abci().check(tx).getLog()).contains("no Java vat named \"elsewhere\"");
      assertThat(chain.abci().accepts(List.of(tx))).isFalse();
      assertThatThrownBy(() -> chain.block(tx)).hasMessageContaining("which this vatd lacks");
    }
  }

  @Test
  void aTransactionThatNoBlockTakesIsEvictedAndCanBeSentAgain() {
    try (TestChain chain = TestChain.start(directory)) {
      ByteString tx =
          chain.sign(TestChain.ALICE, TestChain.call(TestChain.ALICE, "count", "").build());
      assertThat(chain.abci().check(tx).getCode()).isZero();
      for (int second = 0; second < 120; second++) {
        chain.block();
        assertThat(chain.abci().recheck(tx).getLog()).isEmpty();
      }
      chain.block();

      assertThat(chain.abci().recheck(tx).getLog()).contains("no block has taken it");
      assertThat(chain.abci().check(tx).getCode()).isZero();
      chain.block();
      assertThat(chain.abci().recheck(tx).getCode()).isZero();
    }
  }

  @Test
  void aCallToABusyVatWaitsWhileOtherTransactionsGoOn() {
    String params =
        "{\"backlog_max\": 8, \"background_computrons\": 1, \"foreground_computrons\": 1}";
    MsgCall count = TestChain.call(TestChain.ALICE, "count", "").build();
    try (TestChain chain =
        TestChain.start(directory, TestChain.CONFIG, TestChain.withParams(params))) {
      chain.run(TestChain.ALICE, count, count, count, count, count, count);
      for (int block = 0; block < 3; block++) {
        chain.block();
      }
      ByteString call = chain.sign(TestChain.ALICE, count);
      ByteString send =
          chain.sign(
              TestChain.BOB, TestChain.send(TestChain.BOB, TestChain.ALICE.address(), "1uist"));

      assertThat(chain.abci().check(call).getLog()).isEmpty();
      chain.block();
      assertThat(chain.abci().recheck(call).getLog()).isEmpty();
      assertThat(chain.abci().check(chain.sign(BOB, count(BOB))).getLog())
          .contains("that wait for a busy vat; a gas price of 0.011ubld would get in");
      assertThat(
              chain
                  .abci()
                  .check(
                      chain.sign(
                          TestChain.AUTHORITY,
                          TestChain.call(TestChain.AUTHORITY, "count", "").build()))
                  .getCode())
          .isZero();
      assertThat(chain.abci().prepare(List.of(call, send), 1 << 20)).containsExactly(send);
      for (int block = 0; block < 30; block++) {
        chain.block();
      }
      assertThat(chain.abci().prepare(List.of(call, send), 1 << 20)).containsExactly(call, send);
    }
  }

  /** Known failure: a proposal a few bytes over the limit, for want of counting its framing. */
  @Test
  void aProposalFillsItsLimitAndNeverPassesIt() {
    MsgTerminate tiny =
        MsgTerminate.newBuilder().setSender(TestChain.AUTHORITY.address().toString()).build();
    ByteString noFee =
        AuthInfo.newBuilder().setFee(Fee.getDefaultInstance()).build().toByteString();
    List<ByteString> txs = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      txs.add(
          TxRaw.newBuilder()
              .setBodyBytes(TxSigner.body(List.of(tiny), "m".repeat(i % 100)).toByteString())
              .setAuthInfoBytes(noFee)
              .addSignatures(ByteString.EMPTY)
              .build()
              .toByteString());
    }
    assertThat(txs).extracting(ByteString::size).contains(127, 128);
    try (TestChain chain = TestChain.start(directory)) {
      for (int count : new int[] {1, 45, 46, 47, 100, 3000}) {
        int exactFit =
            Block.Data.newBuilder().addAllTxs(txs.subList(0, count)).build().getSerializedSize();
        assertThat(chain.abci().prepare(txs, exactFit)).hasSize(count);
        assertThat(chain.abci().prepare(txs, exactFit - 1L)).hasSize(count - 1);
      }
    }
  }

  @Test
  void aFullQueueRefusesCallsButKeepsThoseAccepted() {
    try (TestChain chain =
        TestChain.start(directory, CONFIG, TestChain.withParams("{\"inbound_max\": 2}"))) {
      List<ByteString> calls =
          IntStream.range(0, 3).mapToObj(i -> TestChain.sign(ALICE, i, count(ALICE))).toList();
      assertThat(calls)
          .extracting(tx -> chain.abci().check(tx).getCode())
          .containsExactly(0, 0, 20);
      assertThat(chain.abci().recheck(calls.get(2)).getCode()).isZero();

      ByteString later = TestChain.sign(ALICE, 3, TestChain.send(ALICE, BOB.address(), "1uist"));
      ByteString governing = TestChain.sign(TestChain.AUTHORITY, 0, count(TestChain.AUTHORITY));
      List<ByteString> all =
          ImmutableList.<ByteString>builder().addAll(calls).add(later, governing).build();
      assertThat(chain.abci().prepare(all, 1 << 20))
          .containsExactly(calls.get(0), governing, calls.get(1));
      assertThat(chain.abci().block(all).getTxResultsList())
          .extracting(ExecTxResult::getCode)
          .containsExactly(0, 0, 20, 32, 0);
      assertThat(chain.block(calls.get(2), later).getTxResultsList())
          .allMatch(result -> result.getCode() == 0);
    }
  }

  @Test
  void vatWorkCostsAFeeEvenIfTheProposerWaivesItsPrice() {
    try (TestChain chain = TestChain.start(directory)) {
      TxSigner signer = new TxSigner(ALICE, TestChain.CHAIN_ID, 1);
      TxBody twoCalls = TxSigner.body(List.of(count(ALICE), count(ALICE)), "");
      ExecTxResult cheap =
          chain
              .block(signer.sign(twoCalls, 0, TxSigner.fee(500_000, Coins.parse("1999ubld"))))
              .getTxResults(0);
      assertThat(cheap.getLog())
          .isEqualTo(
              "insufficient fees for vat work; got: 1999ubld required: 2000ubld: insufficient fee");
      assertThat(
              chain
                  .block(signer.sign(twoCalls, 0, TxSigner.fee(500_000, Coins.parse("2000ubld"))))
                  .getTxResults(0)
                  .getGasUsed())
          .isGreaterThan(200_000);
    }
  }

  @Test
  void aSimulationAsCosmJsSendsItCoversTheRealGas() {
    try (TestChain chain = TestChain.start(directory)) {
      int sequence = 0;
      for (Message message :
          List.of(TestChain.send(ALICE, Address.ofModule("new"), "1ubld"), count(ALICE))) {
        TxBody body = TxSigner.body(List.of(message), "");
        Tx.Builder unsigned = Tx.newBuilder().setBody(body).addSignatures(ByteString.EMPTY);
        unsigned
            .getAuthInfoBuilder()
            .setFee(Fee.getDefaultInstance())
            .addSignerInfosBuilder()
            .setPublicKey(ALICE.publicKey().toAny())
            .setSequence(sequence);
        SimulateRequest request =
            SimulateRequest.newBuilder().setTxBytes(unsigned.build().toByteString()).build();
        long gas =
            chain
                .abci()
                .query(ServiceGrpc.getSimulateMethod(), request, 0)
                .getGasInfo()
                .getGasUsed();

        ByteString tx =
            new TxSigner(ALICE, TestChain.CHAIN_ID, 1)
                .sign(
                    body, sequence++, TxSigner.fee(gas, GasPrices.parse("0.01ubld").feesFor(gas)));
        assertThat(chain.abci().check(tx).getLog()).isEmpty();
        assertThatThrownBy(() -> chain.abci().query(ServiceGrpc.getSimulateMethod(), request, 0))
            .hasMessageContaining("account sequence mismatch");
        ExecTxResult result = chain.block(tx).getTxResults(0);
        assertThat(result.getLog()).isEmpty();
        assertThat(result.getGasUsed()).isBetween(gas - 2000, gas);
      }
    }
  }

  private static MsgCall count(PrivateKey sender) {
    return TestChain.call(sender, "count", "").build();
  }
}
