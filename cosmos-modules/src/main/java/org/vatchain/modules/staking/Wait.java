package org.vatchain.modules.staking;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import org.vatchain.cosmos.sdk.BlockTime;

/**
 * The time for which stake that has begun to leave a validator can still be slashed.
 *
 * @param id tells it from every other wait of the chain's
 * @param height of the last block for whose faults it answers
 */
public record Wait(long id, long height, long endMillis) {
  static final Wait NONE = new Wait(0, 0, 0);

  boolean isOver(BlockTime now) {
    return endMillis <= now.timeMillis();
  }

  boolean answersFor(long faultHeight, BlockTime now) {
    return height >= faultHeight && !isOver(now);
  }

  Timestamp end() {
    return Timestamps.fromMillis(endMillis);
  }
}
