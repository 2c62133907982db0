package org.vatchain.modules.ibc;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.util.Collections;
import java.util.List;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.client.Height;
import org.vatchain.proto.ibc.connection.ConnectionEnd;

/** This chain's end of a channel. */
record StoredChannel(ChannelId id, ChannelEnd end) {
  static StoredChannel get(StateView state, ChannelId id) {
    return new StoredChannel(
        id,
        IbcStore.CHANNELS
            .find(state, id.key())
            .orElseThrow(() -> IbcError.CHANNEL_NOT_FOUND.because(id.toString())));
  }

  static StoredChannel get(StateView state, ChannelId id, ChannelEnd.State expected) {
    StoredChannel channel = get(state, id);
    ChannelEnd.State actual = channel.end.getState();
    IbcError.CHANNEL_STATE.unless(actual == expected, "%s is in %s, not %s", id, actual, expected);
    return channel;
  }

  boolean isOrdered() {
    return end.getOrdering() == ChannelEnd.Order.ORDER_ORDERED;
  }

  ChannelId otherId() {
    return ChannelId.of(end.getCounterparty());
  }

  String connectionId() {
    return end.getConnectionHops(0);
  }

  ConnectionEnd connection(StateView state) {
    return ConnectionMessages.get(state, connectionId(), ConnectionEnd.State.STATE_OPEN);
  }

  StoredChannel in(ChannelEnd.State next) {
    return new StoredChannel(id, end.toBuilder().setState(next).build());
  }

  /** What the other chain holds for this channel, once its end is in that state. */
  ChannelEnd.Builder mirror(ConnectionEnd connection, ChannelEnd.State theirState) {
    return end.toBuilder()
        .setState(theirState)
        .setCounterparty(id.toProto())
        .setConnectionHops(0, connection.getCounterparty().getConnectionId());
  }

  void requireOtherEnd(
      Context context, ChannelEnd.State theirState, ByteString proof, Height proofHeight) {
    ConnectionEnd connection = connection(context.state());
    RemoteState.across(context, connection, proofHeight)
        .requireEntry(
            proof, IbcStore.CHANNELS, otherId().key(), mirror(connection, theirState).build());
  }

  void save(Context context, String event, Object... more) {
    IbcStore.CHANNELS.put(context.state(), id.key(), end);
    ChannelEnd.Counterparty other = end.getCounterparty();
    List<String> attributes = Lists.newArrayList("port_id", id.port(), "channel_id", id.channel());
    Collections.addAll(attributes, "counterparty_port_id", other.getPortId());
    if (end.getState() != ChannelEnd.State.STATE_INIT) {
      Collections.addAll(attributes, "counterparty_channel_id", other.getChannelId());
    }
    Collections.addAll(attributes, "connection_id", connectionId());
    IbcPart.CHANNEL.emit(context, event, attributes, more);
  }
}
