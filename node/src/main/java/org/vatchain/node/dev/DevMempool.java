package org.vatchain.node.dev;

import com.google.protobuf.ByteString;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.vatchain.app.chain.Mempool;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.proto.abci.ExecTxResult;

/** The transactions that wait for the dev chain's next block, in order of arrival. */
public final class DevMempool {
  private static final int TXS_MAX = 5000;
  private static final long BYTES_MAX = 64 << 20;

  private final Mempool rules;
  private final DevHistory history;
  private final Set<ByteString> txs = new LinkedHashSet<>();
  private long bytes;

  DevMempool(Mempool rules, DevHistory history) {
    this.rules = rules;
    this.history = history;
  }

  public synchronized List<ByteString> waiting() {
    return List.copyOf(txs);
  }

  /** Gives the application's verdict, or throws what CometBFT would refuse without asking it. */
  synchronized ExecTxResult admit(ByteString tx) {
    if (txs.contains(tx) || history.tx(CometBytes.digest(tx)).isPresent()) {
      throw new SdkError(ErrorCode.TX_IN_MEMPOOL, "tx already exists in cache");
    } else if (txs.size() >= TXS_MAX || bytes >= BYTES_MAX) {
      throw ErrorCode.MEMPOOL_FULL.because(txs.size() + " transactions are waiting");
    }
    ExecTxResult verdict = rules.check(tx, false);
    if (verdict.getCode() == 0) {
      txs.add(tx);
      bytes += tx.size();
    }
    return verdict;
  }

  /** Keeps new transactions out while the state changes, and then checks again those that stay. */
  synchronized void after(Runnable change, Predicate<ByteString> leaves) {
    change.run();
    txs.removeIf(tx -> leaves.test(tx) || rules.check(tx, true).getCode() != 0);
    bytes = txs.stream().mapToLong(ByteString::size).sum();
  }
}
