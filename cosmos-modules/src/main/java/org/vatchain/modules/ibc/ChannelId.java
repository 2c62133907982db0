package org.vatchain.modules.ibc;

import com.google.common.base.Splitter;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.Packet;

/** Names one end of a channel, on the chain that has that end. */
public record ChannelId(String port, String channel) {
  public ChannelId {
    Identifier.PORT.check(port);
    Identifier.CHANNEL.check(channel);
  }

  public static ChannelId sourceOf(Packet packet) {
    return new ChannelId(packet.getSourcePort(), packet.getSourceChannel());
  }

  public static ChannelId destinationOf(Packet packet) {
    return new ChannelId(packet.getDestinationPort(), packet.getDestinationChannel());
  }

  static ChannelId of(ChannelEnd.Counterparty other) {
    return new ChannelId(other.getPortId(), other.getChannelId());
  }

  static ChannelId fromKey(Bytes key) {
    List<String> parts = Splitter.on('/').splitToList(key.text());
    return new ChannelId(parts.get(1), parts.get(3));
  }

  public Bytes key() {
    return Bytes.of("ports/" + port + "/channels/" + channel);
  }

  /** What the keys of its packets begin with. */
  public Bytes packetsKey() {
    return key().concat(Bytes.of("/sequences/"));
  }

  public Bytes key(long sequence) {
    return packetsKey().concat(Bytes.of(Long.toUnsignedString(sequence)));
  }

  ChannelEnd.Counterparty toProto() {
    return ChannelEnd.Counterparty.newBuilder().setPortId(port).setChannelId(channel).build();
  }

  @Override
  public String toString() {
    return port + "/" + channel;
  }
}
