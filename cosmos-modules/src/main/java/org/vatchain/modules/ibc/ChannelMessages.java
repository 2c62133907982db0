package org.vatchain.modules.ibc;

import static org.vatchain.proto.ibc.channel.ChannelEnd.State.STATE_CLOSED;
import static org.vatchain.proto.ibc.channel.ChannelEnd.State.STATE_INIT;
import static org.vatchain.proto.ibc.channel.ChannelEnd.State.STATE_OPEN;
import static org.vatchain.proto.ibc.channel.ChannelEnd.State.STATE_TRYOPEN;

import com.google.protobuf.Message;
import java.util.stream.Stream;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.MsgChannelCloseConfirm;
import org.vatchain.proto.ibc.channel.MsgChannelCloseConfirmResponse;
import org.vatchain.proto.ibc.channel.MsgChannelCloseInit;
import org.vatchain.proto.ibc.channel.MsgChannelCloseInitResponse;
import org.vatchain.proto.ibc.channel.MsgChannelOpenAck;
import org.vatchain.proto.ibc.channel.MsgChannelOpenAckResponse;
import org.vatchain.proto.ibc.channel.MsgChannelOpenConfirm;
import org.vatchain.proto.ibc.channel.MsgChannelOpenConfirmResponse;
import org.vatchain.proto.ibc.channel.MsgChannelOpenInit;
import org.vatchain.proto.ibc.channel.MsgChannelOpenInitResponse;
import org.vatchain.proto.ibc.channel.MsgChannelOpenTry;
import org.vatchain.proto.ibc.channel.MsgChannelOpenTryResponse;
import org.vatchain.proto.ibc.connection.ConnectionEnd;

/** The handshakes that open and close a channel between two ports. */
record ChannelMessages(PortRouter ports) {
  private static final int VERSION_BYTES_MAX = 2048;

  void addTo(Registry registry) {
    IbcPart part = IbcPart.CHANNEL;
    part.serve(registry, MsgChannelOpenInit.getDefaultInstance(), this::init);
    part.serve(registry, MsgChannelOpenTry.getDefaultInstance(), this::attempt);
    part.serve(registry, MsgChannelOpenAck.getDefaultInstance(), this::ack);
    part.serve(registry, MsgChannelOpenConfirm.getDefaultInstance(), ChannelMessages::confirm);
    part.serve(registry, MsgChannelCloseInit.getDefaultInstance(), this::close);
    part.serve(
        registry, MsgChannelCloseConfirm.getDefaultInstance(), ChannelMessages::confirmClose);
  }

  private Message init(MsgChannelOpenInit message, MessageContext context) {
    ChannelEnd asked = message.getChannel();
    IbcError.INVALID_CHANNEL.unless(
        asked.getCounterparty().getChannelId().isEmpty(), "its other end can have no id yet");
    StoredChannel channel =
        create(context, message.getPortId(), asked, STATE_INIT, asked.getVersion());
    String version = channel.end().getVersion();
    channel.save(context, "channel_open_init", "version", version);
    return MsgChannelOpenInitResponse.newBuilder()
        .setChannelId(channel.id().channel())
        .setVersion(version)
        .build();
  }

  private Message attempt(MsgChannelOpenTry message, MessageContext context) {
    String proposed = message.getCounterpartyVersion();
    StoredChannel channel =
        create(context, message.getPortId(), message.getChannel(), STATE_TRYOPEN, proposed);
    ConnectionEnd connection = channel.connection(context.state());
    ChannelEnd.Builder theirs = channel.mirror(connection, STATE_INIT).setVersion(proposed);
    theirs.getCounterpartyBuilder().clearChannelId();
    RemoteState.across(context, connection, message.getProofHeight())
        .requireEntry(
            message.getProofInit(), IbcStore.CHANNELS, channel.otherId().key(), theirs.build());
    String version = channel.end().getVersion();
    channel.save(context, "channel_open_try", "version", version);
    return MsgChannelOpenTryResponse.newBuilder()
        .setChannelId(channel.id().channel())
        .setVersion(version)
        .build();
  }

  private Message ack(MsgChannelOpenAck message, MessageContext context) {
    ChannelId id = new ChannelId(message.getPortId(), message.getChannelId());
    ChannelEnd.Builder end = StoredChannel.get(context.state(), id, STATE_INIT).end().toBuilder();
    String version = message.getCounterpartyVersion();
    IbcError.CHANNEL_VERSION.unless(
        negotiate(id.port(), end.getOrdering(), version).equals(version),
        "the port %s does not speak %s",
        id.port(),
        Text.quote(version));
    end.getCounterpartyBuilder().setChannelId(message.getCounterpartyChannelId());
    StoredChannel channel = new StoredChannel(id, end.setVersion(version).build());
    channel.requireOtherEnd(
        context, STATE_TRYOPEN, message.getProofTry(), message.getProofHeight());
    channel.in(STATE_OPEN).save(context, "channel_open_ack");
    return MsgChannelOpenAckResponse.getDefaultInstance();
  }

  private static Message confirm(MsgChannelOpenConfirm message, MessageContext context) {
    ChannelId id = new ChannelId(message.getPortId(), message.getChannelId());
    StoredChannel channel = StoredChannel.get(context.state(), id, STATE_TRYOPEN);
    channel.requireOtherEnd(context, STATE_OPEN, message.getProofAck(), message.getProofHeight());
    channel.in(STATE_OPEN).save(context, "channel_open_confirm");
    return MsgChannelOpenConfirmResponse.getDefaultInstance();
  }

  private Message close(MsgChannelCloseInit message, MessageContext context) {
    StoredChannel channel = unclosed(context, message.getPortId(), message.getChannelId());
    if (!ports.get(message.getPortId()).mayClose()) {
      throw ErrorCode.UNAUTHORIZED.because(
          "the channels of the port " + message.getPortId() + " cannot be closed");
    }
    TendermintClient.active(context, channel.connection(context.state()).getClientId());
    channel.in(STATE_CLOSED).save(context, "channel_close_init");
    return MsgChannelCloseInitResponse.getDefaultInstance();
  }

  private static Message confirmClose(MsgChannelCloseConfirm message, MessageContext context) {
    StoredChannel channel = unclosed(context, message.getPortId(), message.getChannelId());
    channel.requireOtherEnd(
        context, STATE_CLOSED, message.getProofInit(), message.getProofHeight());
    channel.in(STATE_CLOSED).save(context, "channel_close_confirm");
    return MsgChannelCloseConfirmResponse.getDefaultInstance();
  }

  /** Gives a new end its id and its sequences. The caller saves it. */
  private StoredChannel create(
      Context context, String port, ChannelEnd asked, ChannelEnd.State first, String proposed) {
    IbcError.CHANNEL_STATE.unless(asked.getState() == first, "it must begin in %s", first);
    IbcError.INVALID_CHANNEL.unless(
        asked.getConnectionHopsCount() == 1, "it must have exactly one connection");
    State state = context.state();
    String connectionId = asked.getConnectionHops(0);
    ConnectionEnd connection = ConnectionMessages.get(state, connectionId);
    TendermintClient.active(context, connection.getClientId());
    IbcError.CHANNEL_ORDERING.unless(
        connection.getVersions(0).getFeaturesList().contains(asked.getOrdering().name()),
        "%s does not carry channels of %s",
        connectionId,
        asked.getOrdering());
    ChannelEnd end =
        ChannelEnd.newBuilder()
            .setState(first)
            .setOrdering(asked.getOrdering())
            .setCounterparty(
                ChannelEnd.Counterparty.newBuilder()
                    .setPortId(Identifier.PORT.check(asked.getCounterparty().getPortId()))
                    .setChannelId(asked.getCounterparty().getChannelId()))
            .addConnectionHops(connectionId)
            .setVersion(negotiate(port, asked.getOrdering(), proposed))
            .build();
    ChannelId id = new ChannelId(port, IbcStore.newId(state, "channel"));
    IbcStore.usersOf(connectionId).put(state, id.key(), true);
    Stream.of(IbcStore.NEXT_SEND, IbcStore.NEXT_RECEIVE, IbcStore.NEXT_ACK)
        .forEach(next -> next.put(state, id.key(), 1L));
    return new StoredChannel(id, end);
  }

  private String negotiate(String port, ChannelEnd.Order order, String proposed) {
    IbcError.CHANNEL_VERSION.unless(
        Bytes.of(proposed).size() <= VERSION_BYTES_MAX, "it has over %s bytes", VERSION_BYTES_MAX);
    return ports.get(port).negotiate(order, proposed);
  }

  private static StoredChannel unclosed(Context context, String port, String id) {
    StoredChannel channel = StoredChannel.get(context.state(), new ChannelId(port, id));
    IbcError.CHANNEL_STATE.unless(
        channel.end().getState() != STATE_CLOSED, "%s is closed already", channel.id());
    return channel;
  }
}
