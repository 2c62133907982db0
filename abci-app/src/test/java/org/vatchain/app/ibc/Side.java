package org.vatchain.app.ibc;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcStore;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.MsgAcknowledgement;
import org.vatchain.proto.ibc.channel.MsgRecvPacket;
import org.vatchain.proto.ibc.channel.MsgTimeout;
import org.vatchain.proto.ibc.channel.MsgTimeoutOnClose;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.client.Height;

/** One chain's side of a connection, and the messages that a relayer brings it from the other. */
final class Side {
  static final long TRUSTING_SECONDS = 100_000;

  final Zone zone;
  final Zone other;
  final String client;
  String connection = "";

  /** The other chain's latest height that the client knows. Proofs are of that height. */
  Height known;

  Side(Zone zone, Zone other) {
    this.zone = zone;
    this.other = other;
    other.block();
    Header first = other.header();
    zone.run(Clients.create(Clients.terms(first, TRUSTING_SECONDS), first));
    client = zone.last("create_client", "client_id");
    known = Clients.heightOf(first);
  }

  /** Lets the client catch up with all that the other chain has done. */
  @CanIgnoreReturnValue
  Side update() {
    other.block();
    zone.run(Clients.update(client, show(other.header())));
    known = Clients.heightOf(other.header());
    return this;
  }

  Message show(Header header) {
    return Zone.VALIDATORS
        .sign(header, () -> true)
        .setTrustedHeight(known)
        .setTrustedValidators(Zone.VALIDATORS.toProto())
        .build();
  }

  ByteString proof(StoreMap<?> table, Bytes id) {
    return other.prove(table, id, known);
  }

  MsgRecvPacket receive(Packet packet) {
    return MsgRecvPacket.newBuilder()
        .setPacket(packet)
        .setProofCommitment(
            proof(IbcStore.COMMITMENTS, ChannelId.sourceOf(packet).key(packet.getSequence())))
        .setProofHeight(known)
        .setSigner(Clients.RELAYER)
        .build();
  }

  MsgAcknowledgement acknowledge(Packet packet) {
    return MsgAcknowledgement.newBuilder()
        .setPacket(packet)
        .setAcknowledgement(
            other.answers.getOrDefault(packet, ByteString.copyFromUtf8("{\"error\":\"x\"}")))
        .setProofAcked(
            proof(IbcStore.ACKS, ChannelId.destinationOf(packet).key(packet.getSequence())))
        .setProofHeight(known)
        .setSigner(Clients.RELAYER)
        .build();
  }

  MsgTimeout timeOut(Packet packet) {
    ChannelId end = ChannelId.destinationOf(packet);
    boolean ordered =
        other.read(IbcStore.CHANNELS, end.key()).orElseThrow().getOrdering()
            == ChannelEnd.Order.ORDER_ORDERED;
    return MsgTimeout.newBuilder()
        .setPacket(packet)
        .setProofUnreceived(
            ordered
                ? proof(IbcStore.NEXT_RECEIVE, end.key())
                : proof(IbcStore.RECEIPTS, end.key(packet.getSequence())))
        .setNextSequenceRecv(other.read(IbcStore.NEXT_RECEIVE, end.key()).orElseThrow())
        .setProofHeight(known)
        .setSigner(Clients.RELAYER)
        .build();
  }

  MsgTimeoutOnClose timeOutOnClose(Packet packet) {
    MsgTimeout plain = timeOut(packet);
    return MsgTimeoutOnClose.newBuilder()
        .setPacket(packet)
        .setProofUnreceived(plain.getProofUnreceived())
        .setProofClose(proof(IbcStore.CHANNELS, ChannelId.destinationOf(packet).key()))
        .setNextSequenceRecv(plain.getNextSequenceRecv())
        .setProofHeight(known)
        .setSigner(Clients.RELAYER)
        .build();
  }
}
