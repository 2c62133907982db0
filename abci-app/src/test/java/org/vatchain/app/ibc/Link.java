package org.vatchain.app.ibc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcStore;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.MsgChannelOpenAck;
import org.vatchain.proto.ibc.channel.MsgChannelOpenConfirm;
import org.vatchain.proto.ibc.channel.MsgChannelOpenInit;
import org.vatchain.proto.ibc.channel.MsgChannelOpenTry;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.commitment.MerklePrefix;
import org.vatchain.proto.ibc.connection.ConnectionEnd;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenAck;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenConfirm;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenInit;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenTry;
import org.vatchain.proto.ibc.transfer.MsgTransfer;

/**
 * Two chains with an open connection. The far one has a spare channel first, so that no channel has
 * the same id at both ends: the near {@code channel-0} leads to the far {@code channel-1}.
 */
final class Link implements AutoCloseable {
  final AtomicReference<Instant> clock =
      new AtomicReference<>(Instant.ofEpochSecond(TestChain.GENESIS_SECONDS + 1000));
  final Side near;
  final Side far;

  Link(Path directory, long delayNanos) {
    this(directory, delayNanos, clock -> Zone.start("near-1", directory, clock));
  }

  Link(Path directory, long delayNanos, Function<AtomicReference<Instant>, Zone> starter) {
    Zone nearZone = starter.apply(clock);
    Zone farZone = Zone.start("far-2", directory, clock);
    near = new Side(nearZone, farZone);
    far = new Side(farZone, nearZone);
    connect(delayNanos);
    farZone.run(init(far, EchoPort.NAME, ChannelEnd.Order.ORDER_UNORDERED));
  }

  /** With a channel for transfers. */
  static Link forTransfers(Path directory) {
    Link link = new Link(directory, 0);
    link.open(Transfers.NAME, ChannelEnd.Order.ORDER_UNORDERED);
    return link;
  }

  /** Gives the near end. */
  @CanIgnoreReturnValue
  ChannelId open(String port, ChannelEnd.Order order) {
    near.zone.run(init(near, port, order));
    ChannelId ours = new ChannelId(port, near.zone.last("channel_open_init", "channel_id"));
    String version = near.zone.last("channel_open_init", "version");
    ChannelEnd.Builder end = end(far, port, order).setState(ChannelEnd.State.STATE_TRYOPEN);
    end.getCounterpartyBuilder().setChannelId(ours.channel());
    far.zone.run(
        MsgChannelOpenTry.newBuilder()
            .setPortId(port)
            .setChannel(end)
            .setCounterpartyVersion(version)
            .setProofInit(far.update().proof(IbcStore.CHANNELS, ours.key()))
            .setProofHeight(far.known)
            .setSigner(Clients.RELAYER)
            .build());
    ChannelId theirs = new ChannelId(port, far.zone.last("channel_open_try", "channel_id"));
    near.zone.run(
        MsgChannelOpenAck.newBuilder()
            .setPortId(port)
            .setChannelId(ours.channel())
            .setCounterpartyChannelId(theirs.channel())
            .setCounterpartyVersion(version)
            .setProofTry(near.update().proof(IbcStore.CHANNELS, theirs.key()))
            .setProofHeight(near.known)
            .setSigner(Clients.RELAYER)
            .build());
    far.zone.run(
        MsgChannelOpenConfirm.newBuilder()
            .setPortId(port)
            .setChannelId(theirs.channel())
            .setProofAck(far.update().proof(IbcStore.CHANNELS, ours.key()))
            .setProofHeight(far.known)
            .setSigner(Clients.RELAYER)
            .build());
    return ours;
  }

  Side opposite(Side side) {
    return side == near ? far : near;
  }

  /** Carries the last packet that a side sent, and then its answer, which it gives. */
  @CanIgnoreReturnValue
  String relayLast(Side source) {
    Packet packet = Iterables.getLast(source.zone.sent);
    Side target = opposite(source);
    target.zone.run(target.update().receive(packet));
    for (int blocks = 0; !target.zone.answers.containsKey(packet); blocks++) {
      assertThat(blocks).isLessThan(20);
      target.zone.block();
    }
    source.zone.run(source.update().acknowledge(packet));
    return source.acknowledge(packet).getAcknowledgement().toStringUtf8();
  }

  /** Alice's transfer to Bob, over the first channel, with an hour to arrive. */
  MsgTransfer.Builder transfer(Side source, long amount, String denom) {
    return MsgTransfer.newBuilder()
        .setSourcePort(Transfers.NAME)
        .setSourceChannel(source == near ? "channel-0" : "channel-1")
        .setToken(Coins.coin(denom, BigInteger.valueOf(amount)))
        .setSender(TestChain.ALICE.address().toString())
        .setReceiver(TestChain.BOB.address().toString())
        .setTimeoutTimestamp(nanosIn(3600));
  }

  long nanosIn(long seconds) {
    return (clock.get().getEpochSecond() + seconds) * 1_000_000_000;
  }

  void pass(long seconds) {
    clock.set(clock.get().plusSeconds(seconds));
  }

  static MsgChannelOpenInit init(Side side, String port, ChannelEnd.Order order) {
    return MsgChannelOpenInit.newBuilder()
        .setPortId(port)
        .setChannel(end(side, port, order).setState(ChannelEnd.State.STATE_INIT))
        .setSigner(Clients.RELAYER)
        .build();
  }

  @Override
  public void close() {
    near.zone.close();
    far.zone.close();
  }

  private static ChannelEnd.Builder end(Side side, String port, ChannelEnd.Order order) {
    return ChannelEnd.newBuilder()
        .setOrdering(order)
        .setCounterparty(ChannelEnd.Counterparty.newBuilder().setPortId(port))
        .addConnectionHops(side.connection);
  }

  private void connect(long delayNanos) {
    near.zone.run(
        MsgConnectionOpenInit.newBuilder()
            .setClientId(near.client)
            .setCounterparty(counterparty(far))
            .setDelayPeriod(delayNanos)
            .setSigner(Clients.RELAYER)
            .build());
    near.connection = near.zone.last("connection_open_init", "connection_id");
    Bytes nearId = Bytes.of(near.connection);
    ConnectionEnd.Version version =
        near.zone.read(IbcStore.CONNECTIONS, nearId).orElseThrow().getVersions(0);
    far.zone.run(
        MsgConnectionOpenTry.newBuilder()
            .setClientId(far.client)
            .setCounterparty(counterparty(near))
            .setDelayPeriod(delayNanos)
            .addCounterpartyVersions(version)
            .setProofInit(far.update().proof(IbcStore.CONNECTIONS, nearId))
            .setProofHeight(far.known)
            .setSigner(Clients.RELAYER)
            .build());
    far.connection = far.zone.last("connection_open_try", "connection_id");
    near.zone.run(
        MsgConnectionOpenAck.newBuilder()
            .setConnectionId(near.connection)
            .setCounterpartyConnectionId(far.connection)
            .setVersion(version)
            .setProofTry(near.update().proof(IbcStore.CONNECTIONS, Bytes.of(far.connection)))
            .setProofHeight(near.known)
            .setSigner(Clients.RELAYER)
            .build());
    far.zone.run(
        MsgConnectionOpenConfirm.newBuilder()
            .setConnectionId(far.connection)
            .setProofAck(far.update().proof(IbcStore.CONNECTIONS, nearId))
            .setProofHeight(far.known)
            .setSigner(Clients.RELAYER)
            .build());
  }

  private static ConnectionEnd.Counterparty.Builder counterparty(Side side) {
    return ConnectionEnd.Counterparty.newBuilder()
        .setClientId(side.client)
        .setConnectionId(side.connection)
        .setPrefix(MerklePrefix.newBuilder().setKeyPrefix(ByteString.copyFromUtf8("ibc")));
  }
}
