package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.Ballast;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.v1.MsgCall;

/** What a transaction and a block may use, of gas and of bundles. */
class GasLimitsTest {
  private static final long MILLION = 1_000_000;
  private static final MsgSend SEND = TestChain.send(ALICE, BOB.address(), "1ubld");
  private static final MsgCall CALL = TestChain.call(ALICE, "count", "").build();

  @TempDir Path directory;

  @Test
  void maxGasBoundsWhatIsAskedForAndOutlivesTheGenesis() {
    try (TestChain chain = startWithMaxGas(MILLION)) {
      chain.restart(CONFIG, Disk.DURABLE);
      ByteString greedy = sign(ALICE, 0, MILLION + 1, SEND);
      ResponseCheckTx verdict = chain.abci().check(greedy);
      assertThat(verdict.getCode()).isEqualTo(41);
      assertThat(verdict.getLog())
          .isEqualTo("tx gas limit 1000001 exceeds block max gas 1000000: invalid gas limit");
      assertThat(chain.block(greedy).getTxResults(0).getCode()).isEqualTo(41);

      ByteString first = sign(ALICE, 0, 600_000, SEND);
      ByteString second = sign(ALICE, 1, 600_000, SEND);
      ByteString filling = sign(BOB, 0, 400_000, TestChain.send(BOB, ALICE.address(), "1ubld"));
      assertThat(chain.abci().prepare(List.of(first, second, filling), MILLION))
          .containsExactly(filling, first);
      assertThat(chain.abci().accepts(List.of(first, filling))).isTrue();
      assertThat(chain.abci().accepts(List.of(first, second))).isFalse();

      // So that CometBFT shows a proposer all the bids, and not only the earliest.
      ResponseCheckTx accepted = chain.abci().check(first);
      assertThat(accepted.getCode()).isZero();
      assertThat(accepted.getGasWanted()).isZero();
    }
  }

  @Test
  void theTransactionThatOverrunsMaxGasPaysAndTheRestDoNotRun() {
    try (TestChain chain = startWithMaxGas(200_000)) {
      List<ExecTxResult> results = chain.abci().block(series(3, 190_000, CALL)).getTxResultsList();
      assertThat(results).extracting(ExecTxResult::getCode).containsExactly(0, 11, 11);
      assertThat(results.get(1).getLog()).contains("location: block gas meter");
      assertThat(results.get(2).getLog()).startsWith("no block gas left to run tx");
      assertThat(results.get(2).getGasUsed()).isZero();
      assertThat(chain.abci().account(ALICE.address()).orElseThrow().getSequence()).isEqualTo(2);
      assertThat(chain.block(sign(ALICE, 2, 200_000, CALL)).getTxResults(0).getLog()).isEmpty();
      assertThat(chain.outcome(sign(ALICE, 2, 200_000, CALL), 0).getResult()).isEqualTo("2");
    }
  }

  @Test
  void withoutMaxGasOnlyTheGasThatIsUsedCounts() {
    try (TestChain chain = startWithMaxGas(-1)) {
      List<ByteString> txs = series(50, Long.MAX_VALUE, SEND);
      assertThat(chain.abci().prepare(txs, MILLION)).isEqualTo(txs);
      assertThat(chain.abci().accepts(txs)).isTrue();
      assertThat(chain.abci().block(txs).getTxResultsList())
          .allMatch(result -> result.getCode() == 0);
    }
  }

  @Test
  void transactionsAndBlocksHaveCeilingsOfTheirOwn() {
    try (TestChain chain =
        TestChain.start(directory, CONFIG, TestChain.withParams("{\"action_gas\": 100000000}"))) {
      assertThat(chain.abci().check(sign(ALICE, 0, Long.MAX_VALUE, CALL, CALL, CALL)).getLog())
          .contains("out of gas", "gasWanted: 300000000");

      List<ByteString> txs = series(11, 250 * MILLION, CALL, CALL);
      assertThat(chain.abci().prepare(txs, MILLION)).isEqualTo(txs.subList(0, 8));
      assertThat(chain.abci().block(txs).getTxResultsList())
          .extracting(ExecTxResult::getCode)
          .containsExactly(0, 0, 0, 0, 0, 0, 0, 0, 11, 11, 11);
    }
  }

  @Test
  void aBlockUnpacksSixteenMebibytesAndAProposerLeavesTheRest() {
    ByteString json = Ballast.json(9 << 20, 0);
    MsgInstallBundle install = Ballast.gzipped(json);
    ByteString packed = install.getCompressedBundle();
    MsgInstallBundle manifest = Ballast.manifest(packed, json.size());
    MsgSendChunk lastChunk = Ballast.chunks(1, packed).get(0);
    try (TestChain chain = TestChain.start(directory)) {
      assertThat(chain.run(AUTHORITY, manifest).getLog()).isEmpty();
      for (Message second : List.of(install, lastChunk)) {
        ByteString both = sign(AUTHORITY, 1, 300 * MILLION, install, second);
        assertThat(chain.abci().check(both).getLog()).contains("over the limit of 16777216");
        assertThat(chain.block(both).getTxResults(0).getCode()).isEqualTo(21);
      }

      ByteString stranger =
          sign(
              BOB,
              0,
              TestChain.GAS,
              install.toBuilder().setSubmitter(BOB.address().toByteString()).build());
      ByteString whole = sign(AUTHORITY, 1, TestChain.GAS, install);
      ByteString chunk = sign(AUTHORITY, 2, TestChain.GAS, lastChunk);
      assertThat(chain.abci().prepare(List.of(stranger, whole, chunk), MILLION))
          .containsExactly(stranger, whole);
      assertThat(chain.block(stranger, whole, chunk).getTxResultsList())
          .extracting(ExecTxResult::getCode)
          .containsExactly(4, 0, 21);

      // No check ahead of the messages can see an upload that the same transaction opens.
      assertThat(
              chain
                  .block(
                      sign(
                          AUTHORITY,
                          3,
                          300 * MILLION,
                          install,
                          manifest,
                          Ballast.chunks(2, packed).get(0)))
                  .getTxResults(0)
                  .getLog())
          .contains("message index: 2", "the block has no room");
      assertThat(chain.fulfil(AUTHORITY, lastChunk)).contains("b1-");
    }
  }

  private TestChain startWithMaxGas(long maxGas) {
    TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE);
    RequestInitChain.Builder genesis = TestChain.initChain(TestChain.GENESIS);
    genesis.getConsensusParamsBuilder().getBlockBuilder().setMaxGas(maxGas);
    chain.abci().initChain(genesis.build());
    chain.block();
    return chain;
  }

  private static List<ByteString> series(int count, long gas, Message... messages) {
    return IntStream.range(0, count)
        .mapToObj(sequence -> sign(ALICE, sequence, gas, messages))
        .toList();
  }

  private static ByteString sign(PrivateKey key, long sequence, long gas, Message... messages) {
    return new TxSigner(key, TestChain.CHAIN_ID, List.of(AUTHORITY, ALICE, BOB).indexOf(key))
        .sign(TxSigner.body(List.of(messages), ""), sequence, TxSigner.fee(gas, TestChain.FEE));
  }
}
