package org.vatchain.modules.ibc;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.time.Instant;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.Packet;

/** What a port does with packets: it sends its own, and acknowledges those that it received. */
public final class Packets {
  private static final int DATA_BYTES_MAX = 256 << 10;

  private Packets() {}

  /** Commits to a packet, and announces it for relayers to carry. */
  @CanIgnoreReturnValue
  public static Packet send(
      Context context, ChannelId source, ByteString data, PacketTimeout timeout) {
    State state = context.state();
    StoredChannel channel = StoredChannel.get(state, source, ChannelEnd.State.STATE_OPEN);
    long sequence = IbcStore.NEXT_SEND.get(state, source.key());
    Packet packet =
        checked(
            Packet.newBuilder()
                .setSequence(sequence)
                .setSourcePort(source.port())
                .setSourceChannel(source.channel())
                .setDestinationPort(channel.otherId().port())
                .setDestinationChannel(channel.otherId().channel())
                .setData(data)
                .setTimeoutHeight(timeout.height().toProto())
                .setTimeoutTimestamp(timeout.nanos())
                .build());
    TendermintClient client =
        TendermintClient.active(context, channel.connection(state).getClientId());
    Instant time = ClientTerms.timeOf(client.consensus(state, client.latest()));
    IbcError.TIMEOUT_ELAPSED.unless(
        !timeout.isReachedAt(client.latest(), time), "the other chain is past %s", timeout);
    IbcStore.NEXT_SEND.put(state, source.key(), sequence + 1);
    IbcStore.COMMITMENTS.put(state, source.key(sequence), commitment(packet));
    announce(context, "send_packet", channel, packet, "packet_data_hex", IbcPart.hex(data));
    return packet;
  }

  /** Commits to the answer to a packet that was received. It never fails but for lack of gas. */
  public static void acknowledge(Context context, Packet packet, ByteString acknowledgement) {
    ChannelId destination = ChannelId.destinationOf(packet);
    Bytes key = destination.key(packet.getSequence());
    checkState(IbcStore.ACKS.find(context.state(), key).isEmpty(), "%s is answered twice", key);
    IbcStore.ACKS.put(context.state(), key, digest(acknowledgement));
    announce(
        context,
        "write_acknowledgement",
        StoredChannel.get(context.state(), destination),
        packet,
        "packet_data_hex",
        IbcPart.hex(packet.getData()),
        "packet_ack_hex",
        IbcPart.hex(acknowledgement));
  }

  static Packet checked(Packet packet) {
    IbcError.INVALID_PACKET.unless(packet.getSequence() != 0, "its sequence is 0");
    IbcError.INVALID_PACKET.unless(
        PacketTimeout.of(packet).isSet(), "it needs a timeout, by height or by time");
    requireSize(IbcError.INVALID_PACKET, packet.getData());
    return packet;
  }

  static void requireSize(IbcError otherwise, ByteString data) {
    otherwise.unless(
        !data.isEmpty() && data.size() <= DATA_BYTES_MAX,
        "its data must have 1 to %s bytes",
        DATA_BYTES_MAX);
  }

  /** Its path says the rest: the sequence and the source, whose channel has one destination. */
  static Bytes commitment(Packet packet) {
    PacketTimeout timeout = PacketTimeout.of(packet);
    Bytes preimage =
        StoreMap.id(timeout.nanos()).concat(timeout.height().id()).concat(digest(packet.getData()));
    return Hash.of(preimage.array()).bytes();
  }

  static Bytes digest(ByteString data) {
    return Hash.of(data.toByteArray()).bytes();
  }

  static void announce(
      Context context, String type, StoredChannel channel, Packet packet, Object... more) {
    List<Object> attributes =
        ImmutableList.builder()
            .add("packet_timeout_height", IbcHeight.of(packet.getTimeoutHeight()))
            .add("packet_timeout_timestamp", Long.toUnsignedString(packet.getTimeoutTimestamp()))
            .add("packet_sequence", Long.toUnsignedString(packet.getSequence()))
            .add("packet_src_port", packet.getSourcePort())
            .add("packet_src_channel", packet.getSourceChannel())
            .add("packet_dst_port", packet.getDestinationPort())
            .add("packet_dst_channel", packet.getDestinationChannel())
            .add("packet_channel_ordering", channel.end().getOrdering())
            .add("packet_connection", channel.connectionId())
            .add("connection_id", channel.connectionId())
            .build();
    IbcPart.CHANNEL.emit(context, type, attributes, more);
  }
}
