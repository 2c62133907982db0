package org.vatchain.modules.auth;

import com.google.common.math.LongMath;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.time.Instant;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Mode;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.proto.tx.TxBody;

/** What can be checked of a transaction without its accounts, and the gas for its size. */
final class FormCheck implements AnteStep {
  static final int MEMO_BYTES_MAX = 256;
  static final long GAS_PER_TX_BYTE = 10;

  private static final long GAS_PER_TX = 10_000;

  /** What a signature and a share of the fee add to a transaction that is simulated without. */
  private static final long UNSIGNED_BYTES_PER_SIGNER = 150;

  @Override
  public void check(Transaction.Decoded tx, TxEnvironment environment, Context context) {
    checkSignatureCount(tx);
    checkTimeout(tx.body(), context.block());
    context.gas().charge(GAS_PER_TX, "tx");
    checkMemo(tx.body());
    long missingBytes =
        environment.mode() == Mode.SIMULATE ? UNSIGNED_BYTES_PER_SIGNER * tx.signers().size() : 0;
    context.gas().charge(GAS_PER_TX_BYTE * (tx.size() + missingBytes), "txSize");
  }

  private static void checkSignatureCount(Transaction.Decoded tx) {
    int signatures = tx.raw().getSignaturesCount();
    if (signatures != tx.signers().size()) {
      throw ErrorCode.UNAUTHORIZED.because(
          "wrong number of signers; expected " + tx.signers().size() + ", got " + signatures);
    }
  }

  private static void checkTimeout(TxBody body, BlockTime block) {
    long height = body.getTimeoutHeight();
    if (height > 0 && block.height() > height) {
      throw ErrorCode.TIMEOUT_HEIGHT.because(
          "block height: " + block.height() + ", timeout height: " + height);
    }
    Timestamp time = body.getTimeoutTimestamp();
    long millis =
        LongMath.saturatedAdd(
            LongMath.saturatedMultiply(time.getSeconds(), 1000), time.getNanos() / 1_000_000);
    // Go's zero time means no timeout too.
    if (time.getSeconds() != 0
        && !time.equals(Timestamps.MIN_VALUE)
        && millis < block.timeMillis()) {
      throw ErrorCode.TIMEOUT.because(
          "block time: "
              + Instant.ofEpochMilli(block.timeMillis())
              + ", timeout timestamp: "
              + Instant.ofEpochMilli(millis));
    }
  }

  private static void checkMemo(TxBody body) {
    int bytes = body.getMemoBytes().size();
    if (bytes > MEMO_BYTES_MAX) {
      throw ErrorCode.MEMO_TOO_LARGE.because(
          "maximum number of characters is "
              + MEMO_BYTES_MAX
              + " but received "
              + bytes
              + " characters");
    }
  }
}
