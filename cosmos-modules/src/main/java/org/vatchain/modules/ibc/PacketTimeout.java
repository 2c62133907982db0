package org.vatchain.modules.ibc;

import java.time.Instant;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.ibc.channel.Packet;

/**
 * From when on a packet may no longer be received, by the receiving chain's height or clock. Either
 * may be zero, for none.
 *
 * @param nanos since 1970, unsigned
 */
public record PacketTimeout(IbcHeight height, long nanos) {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  static PacketTimeout of(Packet packet) {
    return new PacketTimeout(IbcHeight.of(packet.getTimeoutHeight()), packet.getTimeoutTimestamp());
  }

  boolean isSet() {
    return nanos != 0 || !height.equals(IbcHeight.ZERO);
  }

  boolean isReachedAt(IbcHeight blockHeight, Instant blockTime) {
    return (!height.equals(IbcHeight.ZERO) && !blockHeight.isBelow(height))
        || (nanos != 0 && !blockTime.isBefore(time()));
  }

  /**
   * The sender goes by this block's header, which has nanoseconds where the state has milliseconds.
   * So the latest time that it could have counts, or a packet could be both received and refunded.
   */
  boolean isReachedHere(Context context) {
    return isReachedAt(
        IbcHeight.own(context.state()),
        Instant.ofEpochMilli(context.block().timeMillis() + 1).minusNanos(1));
  }

  @Override
  public String toString() {
    return nanos == 0
        ? "height " + height
        : time() + (height.equals(IbcHeight.ZERO) ? "" : " or height " + height);
  }

  private Instant time() {
    return Instant.ofEpochSecond(
        Long.divideUnsigned(nanos, NANOS_PER_SECOND),
        Long.remainderUnsigned(nanos, NANOS_PER_SECOND));
  }
}
