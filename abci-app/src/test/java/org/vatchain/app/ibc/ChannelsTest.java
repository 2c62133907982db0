package org.vatchain.app.ibc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.proto.ibc.channel.ChannelEnd.Order.ORDER_ORDERED;
import static org.vatchain.proto.ibc.channel.ChannelEnd.Order.ORDER_UNORDERED;

import com.google.common.collect.Iterables;
import com.google.protobuf.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.golden.GoldenChain;
import org.vatchain.app.testing.TestChain;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcHeight;
import org.vatchain.modules.ibc.IbcStore;
import org.vatchain.modules.ibc.PacketTimeout;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.ibc.channel.MsgChannelCloseConfirm;
import org.vatchain.proto.ibc.channel.MsgChannelCloseInit;
import org.vatchain.proto.ibc.channel.MsgRecvPacket;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.client.MsgRecoverClient;
import org.vatchain.proto.ibc.client.QueryClientStateRequest;
import org.vatchain.proto.ibc.client.QueryGrpc;

/** The core, between two real nodes. */
class ChannelsTest {
  @TempDir Path directory;

  @Test
  void anOrderedChannelKeepsItsOrderAndClosesAtATimeout() {
    try (Link link = new Link(directory, 0)) {
      Side near = link.near;
      Side far = link.far;
      ChannelId channel = link.open(EchoPort.NAME, ORDER_ORDERED);
      List<Packet> packets =
          Stream.of(500, 500, 100, 500).map(seconds -> send(link, channel, seconds)).toList();
      far.update();

      assertThat(far.zone.refusal(far.receive(packets.get(1)))).contains("packet 1 comes next");
      far.zone.run(far.receive(packets.get(0)), far.receive(packets.get(1)));
      far.zone.run(far.receive(packets.get(0)));
      near.update();
      assertThat(near.zone.refusal(near.acknowledge(packets.get(1)))).contains("comes next");
      near.zone.run(near.acknowledge(packets.get(0)), near.acknowledge(packets.get(0)));
      assertThat(near.zone.refusal(near.timeOut(packets.get(2)))).endsWith("timeout not reached");
      link.pass(500);
      assertThat(far.zone.refusal(far.receive(packets.get(2)))).endsWith("timeout elapsed");
      assertThat(near.zone.refusal(near.update().timeOut(packets.get(1))))
          .endsWith("packet already received");
      assertThat(
              near.zone.refusal(
                  near.timeOut(packets.get(1)).toBuilder().setNextSequenceRecv(2).build()))
          .endsWith("invalid proof");
      near.zone.run(near.timeOut(packets.get(2)), near.timeOut(packets.get(2)));
      far.zone.run(confirmClose(far, channel));
      near.zone.run(near.update().timeOutOnClose(packets.get(3)));

      assertThat(far.zone.echo.log).containsExactly("received 1", "received 2");
      assertThat(near.zone.echo.log)
          .containsExactly("acknowledged 1 hi", "timed out 3", "timed out 4");
      assertThat(far.zone.refusal(far.receive(packets.get(3)))).contains("STATE_CLOSED");
    }
  }

  @Test
  void aPacketIsReceivedOrTimedOutButNeverBoth() {
    try (Link link = new Link(directory, 0)) {
      Side near = link.near;
      Side far = link.far;
      ChannelId channel = link.open(EchoPort.NAME, ORDER_UNORDERED);

      // The deadline falls within the millisecond of the receiving block, just before its time.
      link.clock.set(link.clock.get().plusNanos(500));
      Packet byTime = send(link, channel, new PacketTimeout(IbcHeight.ZERO, link.nanosIn(4) + 400));
      assertThat(far.zone.refusal(far.update().receive(byTime))).endsWith("timeout elapsed");
      near.zone.run(Clients.update(near.client, near.show(far.zone.header())));
      near.known = Clients.heightOf(far.zone.header());
      near.zone.run(near.timeOut(byTime));

      IbcHeight deadline = IbcHeight.of(far.zone.id, far.zone.header().getHeight() + 3);
      Packet early = send(link, channel, new PacketTimeout(deadline, 0));
      Packet late = send(link, channel, new PacketTimeout(deadline, 0));
      far.zone.run(far.update().receive(early));
      assertThat(far.zone.refusal(far.receive(late))).endsWith("timeout elapsed");
      assertThat(near.zone.refusal(near.update().timeOut(early))).contains("has receipts/");
      near.zone.run(near.timeOut(late), near.acknowledge(early), near.timeOut(early));

      Packet stranded = send(link, channel, 500);
      assertThat(near.zone.refusal(near.timeOutOnClose(stranded))).endsWith("invalid proof");
      far.zone.run(close(ChannelId.destinationOf(stranded)));
      near.zone.run(near.update().timeOutOnClose(stranded), near.timeOutOnClose(stranded));

      assertThat(far.zone.echo.log).containsExactly("received 2");
      assertThat(near.zone.echo.log)
          .containsExactly("timed out 1", "timed out 3", "acknowledged 2 hi", "timed out 4");
    }
  }

  @Test
  void aConnectionsDelayCountsInTimeAndInBlocks() {
    try (Link link = new Link(directory, 100_000_000_000L)) {
      Side far = link.far;
      Packet packet = send(link, link.open(EchoPort.NAME, ORDER_UNORDERED), 5000);
      far.update();
      far.zone.rest();
      assertThat(far.zone.refusal(far.receive(packet))).contains("delay period");
      far.update();
      link.pass(100);
      for (int block = 1; block < 4; block++) {
        assertThat(far.zone.refusal(far.receive(packet))).contains("delay period");
      }
      far.zone.run(far.receive(packet));

      assertThat(far.zone.refusal(Link.init(far, "nowhere", ORDER_ORDERED)))
          .contains("ports are [transfer, echo]");
      assertThat(far.zone.refusal(Link.init(far, Transfers.NAME, ORDER_ORDERED)))
          .contains("a channel for transfers is unordered");
      far.zone.run(Link.init(far, Transfers.NAME, ORDER_UNORDERED));
      assertThat(far.zone.refusal(close(new ChannelId(Transfers.NAME, "channel-2"))))
          .contains("cannot be closed");
    }
  }

  @Test
  void theAuthorityRecoversAFrozenOrExpiredClientAndTheForkStaysDead() {
    try (Link link = new Link(directory, 0)) {
      Side far = link.far;
      Packet packet = send(link, link.open(EchoPort.NAME, ORDER_UNORDERED), 1_000_000);
      link.near.zone.block();
      Header real = link.near.zone.header();
      Message fork = far.show(real.toBuilder().setAppHash(real.getValidatorsHash()).build());
      far.zone.run(Clients.update(far.client, far.show(real)));
      far.known = Clients.heightOf(real);
      MsgRecvPacket before = far.receive(packet);

      far.zone.run(Clients.update(far.client, fork));
      assertThat(status(far)).isEqualTo("Frozen");
      assertThat(far.zone.refusal(before)).endsWith("client state is not active");
      MsgRecoverClient recovery = recovery(far);
      MsgRecoverClient bobs =
          recovery.toBuilder().setSigner(TestChain.BOB.address().toString()).build();
      assertThat(far.zone.attempt(TestChain.BOB, bobs).getLog()).contains("only the authority");
      far.zone.run(recovery);
      assertThat(far.zone.refusal(recovery)).contains("is active");
      assertThat(far.zone.refusal(before)).contains("was recovered at height");
      assertThat(far.zone.refusal(Clients.update(far.client, fork))).contains("was recovered");

      link.pass(Side.TRUSTING_SECONDS);
      far.zone.block();
      assertThat(status(far)).isEqualTo("Expired");
      far.zone.run(recovery(far));
      far.zone.run(far.update().receive(packet));
      assertThat(far.zone.echo.log).containsExactly("received 1");
    }
  }

  @Test
  void aChainOfTheFirstReleaseCanTransferOnceItHasMigrated() throws IOException {
    GoldenChain golden = GoldenChain.unpack("0.1.0", directory);
    try (Link link = new Link(directory, 0, clock -> Zone.migrate(golden, clock))) {
      link.open(Transfers.NAME, ORDER_UNORDERED);
      for (Side source : List.of(link.near, link.far)) {
        TransfersTest.send(source, link.transfer(source, 5, "ubld"));
        assertThat(link.relayLast(source)).isEqualTo(TransfersTest.SUCCESS);
      }
    }
  }

  private static MsgRecoverClient recovery(Side side) {
    Side substitute = new Side(side.zone, side.other);
    side.known = substitute.known;
    return MsgRecoverClient.newBuilder()
        .setSubjectClientId(side.client)
        .setSubstituteClientId(substitute.client)
        .setSigner(Clients.RELAYER)
        .build();
  }

  private static String status(Side side) {
    QueryClientStateRequest request =
        QueryClientStateRequest.newBuilder().setClientId(side.client).build();
    return side.zone.query(QueryGrpc.getClientStatusMethod(), request).getStatus();
  }

  private static Packet send(Link link, ChannelId channel, long seconds) {
    return send(link, channel, new PacketTimeout(IbcHeight.ZERO, link.nanosIn(seconds)));
  }

  private static Packet send(Link link, ChannelId channel, PacketTimeout timeout) {
    link.near.zone.echo.send(channel, "hi", timeout);
    link.near.zone.block();
    return Iterables.getLast(link.near.zone.sent);
  }

  private static MsgChannelCloseInit close(ChannelId channel) {
    return MsgChannelCloseInit.newBuilder()
        .setPortId(channel.port())
        .setChannelId(channel.channel())
        .setSigner(Clients.RELAYER)
        .build();
  }

  private static MsgChannelCloseConfirm confirmClose(Side far, ChannelId closed) {
    return MsgChannelCloseConfirm.newBuilder()
        .setPortId(closed.port())
        .setChannelId("channel-1")
        .setProofInit(far.update().proof(IbcStore.CHANNELS, closed.key()))
        .setProofHeight(far.known)
        .setSigner(Clients.RELAYER)
        .build();
  }
}
