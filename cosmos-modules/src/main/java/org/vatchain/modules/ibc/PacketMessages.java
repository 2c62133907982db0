package org.vatchain.modules.ibc;

import static org.vatchain.proto.ibc.channel.ResponseResultType.RESPONSE_RESULT_TYPE_NOOP;
import static org.vatchain.proto.ibc.channel.ResponseResultType.RESPONSE_RESULT_TYPE_SUCCESS;

import com.google.protobuf.ByteString;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.MsgAcknowledgement;
import org.vatchain.proto.ibc.channel.MsgAcknowledgementResponse;
import org.vatchain.proto.ibc.channel.MsgRecvPacket;
import org.vatchain.proto.ibc.channel.MsgRecvPacketResponse;
import org.vatchain.proto.ibc.channel.MsgTimeout;
import org.vatchain.proto.ibc.channel.MsgTimeoutOnClose;
import org.vatchain.proto.ibc.channel.MsgTimeoutOnCloseResponse;
import org.vatchain.proto.ibc.channel.MsgTimeoutResponse;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.channel.ResponseResultType;
import org.vatchain.proto.ibc.client.Height;

/**
 * What relayers bring: packets, and the fates of those that were sent. Relayers race, so a repeat
 * is no error, which would fail the rest of its transaction. It does nothing.
 */
record PacketMessages(PortRouter ports) {
  private static final Bytes RECEIPT = Bytes.of("\1");

  /** A relayer's claim that a packet has not arrived. */
  private record Absence(ByteString proof, Height height, long nextSequence) {}

  void addTo(Registry registry) {
    IbcPart part = IbcPart.CHANNEL;
    part.serve(
        registry,
        MsgRecvPacket.getDefaultInstance(),
        (message, context) ->
            MsgRecvPacketResponse.newBuilder().setResult(receive(message, context)).build());
    part.serve(
        registry,
        MsgAcknowledgement.getDefaultInstance(),
        (message, context) ->
            MsgAcknowledgementResponse.newBuilder()
                .setResult(acknowledged(message, context))
                .build());
    part.serve(
        registry,
        MsgTimeout.getDefaultInstance(),
        (message, context) ->
            MsgTimeoutResponse.newBuilder().setResult(timedOut(message, context)).build());
    part.serve(
        registry,
        MsgTimeoutOnClose.getDefaultInstance(),
        (message, context) ->
            MsgTimeoutOnCloseResponse.newBuilder().setResult(shutOut(message, context)).build());
  }

  static boolean isReceived(StateView state, StoredChannel channel, long sequence) {
    ChannelId id = channel.id();
    return channel.isOrdered()
        ? Long.compareUnsigned(sequence, IbcStore.NEXT_RECEIVE.get(state, id.key())) < 0
        : IbcStore.RECEIPTS.find(state, id.key(sequence)).isPresent();
  }

  private ResponseResultType receive(MsgRecvPacket message, Context context) {
    State state = context.state();
    Packet packet = Packets.checked(message.getPacket());
    StoredChannel channel =
        StoredChannel.get(state, ChannelId.destinationOf(packet), ChannelEnd.State.STATE_OPEN);
    requireOtherEnd(channel, ChannelId.sourceOf(packet));
    RemoteState.afterDelay(context, channel.connection(state), message.getProofHeight())
        .requireEntry(
            message.getProofCommitment(),
            IbcStore.COMMITMENTS,
            channel.otherId().key(packet.getSequence()),
            Packets.commitment(packet));
    if (isReceived(state, channel, packet.getSequence())) {
      return RESPONSE_RESULT_TYPE_NOOP;
    }
    PacketTimeout timeout = PacketTimeout.of(packet);
    IbcError.TIMEOUT_ELAPSED.unless(
        !timeout.isReachedHere(context), "the packet timed out at %s", timeout);
    if (channel.isOrdered()) {
      advance(state, IbcStore.NEXT_RECEIVE, channel, packet);
    } else {
      IbcStore.RECEIPTS.put(state, channel.id().key(packet.getSequence()), RECEIPT);
    }
    Packets.announce(
        context, "recv_packet", channel, packet, "packet_data_hex", IbcPart.hex(packet.getData()));
    ports.get(channel.id().port()).receive(context, packet);
    return RESPONSE_RESULT_TYPE_SUCCESS;
  }

  private ResponseResultType acknowledged(MsgAcknowledgement message, Context context) {
    State state = context.state();
    Packet packet = Packets.checked(message.getPacket());
    ByteString answer = message.getAcknowledgement();
    Packets.requireSize(IbcError.INVALID_ACKNOWLEDGEMENT, answer);
    StoredChannel channel =
        StoredChannel.get(state, ChannelId.sourceOf(packet), ChannelEnd.State.STATE_OPEN);
    if (!takeCommitment(state, channel, packet)) {
      return RESPONSE_RESULT_TYPE_NOOP;
    }
    RemoteState.afterDelay(context, channel.connection(state), message.getProofHeight())
        .requireEntry(
            message.getProofAcked(),
            IbcStore.ACKS,
            channel.otherId().key(packet.getSequence()),
            Packets.digest(answer));
    if (channel.isOrdered()) {
      advance(state, IbcStore.NEXT_ACK, channel, packet);
    }
    Packets.announce(context, "acknowledge_packet", channel, packet);
    ports.get(channel.id().port()).acknowledged(context, packet, answer);
    return RESPONSE_RESULT_TYPE_SUCCESS;
  }

  private ResponseResultType timedOut(MsgTimeout message, Context context) {
    Packet packet = Packets.checked(message.getPacket());
    StoredChannel channel = StoredChannel.get(context.state(), ChannelId.sourceOf(packet));
    if (!takeCommitment(context.state(), channel, packet)) {
      return RESPONSE_RESULT_TYPE_NOOP;
    }
    Height height = message.getProofHeight();
    RemoteState remote = RemoteState.across(context, channel.connection(context.state()), height);
    PacketTimeout timeout = PacketTimeout.of(packet);
    IbcError.TIMEOUT_NOT_REACHED.unless(
        timeout.isReachedAt(remote.height(), remote.time()),
        "the packet has until %s, and the proof is of height %s",
        timeout,
        remote.height());
    return giveUp(
        context,
        channel,
        packet,
        new Absence(message.getProofUnreceived(), height, message.getNextSequenceRecv()));
  }

  private ResponseResultType shutOut(MsgTimeoutOnClose message, Context context) {
    Packet packet = Packets.checked(message.getPacket());
    StoredChannel channel = StoredChannel.get(context.state(), ChannelId.sourceOf(packet));
    if (!takeCommitment(context.state(), channel, packet)) {
      return RESPONSE_RESULT_TYPE_NOOP;
    }
    Height height = message.getProofHeight();
    channel.requireOtherEnd(
        context, ChannelEnd.State.STATE_CLOSED, message.getProofClose(), height);
    return giveUp(
        context,
        channel,
        packet,
        new Absence(message.getProofUnreceived(), height, message.getNextSequenceRecv()));
  }

  /** An ordered channel cannot pass over a packet, and so closes. */
  private ResponseResultType giveUp(
      Context context, StoredChannel channel, Packet packet, Absence absence) {
    RemoteState remote =
        RemoteState.afterDelay(context, channel.connection(context.state()), absence.height);
    ChannelId other = channel.otherId();
    if (channel.isOrdered()) {
      IbcError.PACKET_RECEIVED.unless(
          Long.compareUnsigned(absence.nextSequence, packet.getSequence()) <= 0,
          "the other chain is past packet %s",
          packet.getSequence());
      remote.requireEntry(absence.proof, IbcStore.NEXT_RECEIVE, other.key(), absence.nextSequence);
      channel
          .in(ChannelEnd.State.STATE_CLOSED)
          .save(context, "channel_close", "packet_channel_ordering", channel.end().getOrdering());
    } else {
      remote.requireAbsent(absence.proof, IbcStore.RECEIPTS.key(other.key(packet.getSequence())));
    }
    Packets.announce(context, "timeout_packet", channel, packet);
    ports.get(channel.id().port()).timedOut(context, packet);
    return RESPONSE_RESULT_TYPE_SUCCESS;
  }

  /** Says whether a packet was still under way. A refusal of the message puts it back. */
  private static boolean takeCommitment(State state, StoredChannel channel, Packet packet) {
    requireOtherEnd(channel, ChannelId.destinationOf(packet));
    Bytes key = channel.id().key(packet.getSequence());
    Optional<Bytes> commitment = IbcStore.COMMITMENTS.find(state, key);
    if (commitment.isPresent()) {
      IbcError.INVALID_PACKET.unless(
          commitment.get().equals(Packets.commitment(packet)), "it is not the one that was sent");
      IbcStore.COMMITMENTS.remove(state, key);
    }
    return commitment.isPresent();
  }

  private static void requireOtherEnd(StoredChannel channel, ChannelId claimed) {
    IbcError.INVALID_PACKET.unless(
        channel.otherId().equals(claimed),
        "%s leads to %s, not to %s",
        channel.id(),
        channel.otherId(),
        claimed);
  }

  private static void advance(
      State state, StoreMap<Long> next, StoredChannel channel, Packet packet) {
    long expected = next.get(state, channel.id().key());
    IbcError.OUT_OF_ORDER.unless(
        packet.getSequence() == expected, "packet %s comes next", expected);
    next.put(state, channel.id().key(), expected + 1);
  }
}
