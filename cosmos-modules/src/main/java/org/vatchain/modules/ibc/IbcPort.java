package org.vatchain.modules.ibc;

import com.google.protobuf.ByteString;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.Packet;

/**
 * An application of IBC. Whatever it refuses with an {@link SdkError} fails the relayer's message.
 */
public interface IbcPort {
  String name();

  /** Gives the version that it would speak on a new channel, for which that one is proposed. */
  String negotiate(ChannelEnd.Order order, String proposed);

  /** Whether anyone may close its channels from this side. */
  boolean mayClose();

  /**
   * Takes a packet, which comes only once. It owes one {@link Packets#acknowledge}, now or in a
   * later block.
   */
  void receive(Context context, Packet packet);

  /** The other chain has answered a packet. Each that is sent gets this or the timeout, once. */
  void acknowledged(Context context, Packet packet, ByteString acknowledgement);

  /** The other chain has not received a packet, and never will. */
  void timedOut(Context context, Packet packet);
}
