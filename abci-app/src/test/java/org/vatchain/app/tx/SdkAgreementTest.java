package org.vatchain.app.tx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.Transport;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.auth.BaseAccount;

/**
 * Compares 2,000 generated transactions with what the Cosmos SDK v0.53.9 made of them. Each line of
 * the recording is a block: each transaction's code in CheckTx and in the block, and then a digest
 * of the events and of every account's balances and sequence.
 *
 * <p>To record it again, run the SDK's auth, bank and feegrant modules as an ABCI socket app with
 * the genesis of vectors.json, and pass {@code -Dsdk=HOST:PORT}.
 */
class SdkAgreementTest {
  private static final String RECORDING = "sdk-results.txt";
  private static final int BLOCKS = 100;
  private static final int TXS_PER_BLOCK = 20;

  @TempDir Path directory;

  @Test
  void givesTheCodesEventsBalancesAndSequencesThatTheSdkGave() throws IOException {
    List<String> expected =
        System.getProperty("sdk") == null ? Vectors.resource(RECORDING).lines().toList() : record();
    assertThat(expected).hasSize(BLOCKS);
    try (TestChain chain = new TestChain(directory, TestChain.CONFIG, Disk.DURABLE)) {
      Vectors.begin(chain.abci());
      BankWorkload workload = new BankWorkload(1);
      for (String line : expected) {
        assertThat(runBlock(chain.abci(), workload)).as("block %s", chain.height()).isEqualTo(line);
      }
    }
  }

  static String runBlock(AbciClient abci, BankWorkload workload) {
    List<ByteString> txs = workload.nextBlock(abci, TXS_PER_BLOCK);
    List<ResponseCheckTx> checks = txs.stream().map(abci::check).toList();
    List<ExecTxResult> results = abci.block(txs).getTxResultsList();
    StringBuilder line = new StringBuilder();
    StringBuilder digested = new StringBuilder();
    for (int i = 0; i < txs.size(); i++) {
      line.append(checks.get(i).getCode()).append('/').append(results.get(i).getCode()).append(' ');
      digested
          .append(results.get(i).getCodespace())
          .append(results.get(i).getData().toStringUtf8());
      for (Event event : results.get(i).getEventsList()) {
        event
            .getAttributesList()
            .forEach(
                each ->
                    digested.append(
                        event.getType() + each.getKey() + each.getValue() + each.getIndex()));
      }
    }
    for (Address address : workload.addresses()) {
      digested
          .append(abci.balances(address))
          .append(abci.account(address).map(BaseAccount::getSequence));
    }
    return line + Hash.of(digested.toString().getBytes(UTF_8)).hex().substring(0, 16);
  }

  private static List<String> record() throws IOException {
    try (AbciClient sdk =
        AbciClient.connect(Transport.SOCKET, HostAndPort.fromString(System.getProperty("sdk")))) {
      Vectors.begin(sdk);
      BankWorkload workload = new BankWorkload(1);
      List<String> lines = Stream.generate(() -> runBlock(sdk, workload)).limit(BLOCKS).toList();
      Files.write(Path.of("src/test/resources/org/vatchain/app/tx", RECORDING), lines);
      return lines;
    }
  }
}
