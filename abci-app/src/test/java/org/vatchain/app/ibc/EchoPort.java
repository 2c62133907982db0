package org.vatchain.app.ibc;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.vatchain.app.release.Keepers;
import org.vatchain.app.release.Release;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcModule;
import org.vatchain.modules.ibc.IbcPort;
import org.vatchain.modules.ibc.PacketTimeout;
import org.vatchain.modules.ibc.Packets;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.Packet;

/** A port for channels of either order, which answers each packet with its data. */
final class EchoPort implements IbcPort, AppModule {
  static final String NAME = "echo";

  /** What became of packets, such as {@code "received 1"}. */
  final Queue<String> log = new ConcurrentLinkedQueue<>();

  private final Queue<Consumer<Context>> outbox = new ConcurrentLinkedQueue<>();

  /** Sends a packet as the next block ends. */
  void send(ChannelId source, String data, PacketTimeout timeout) {
    outbox.add(context -> Packets.send(context, source, ByteString.copyFromUtf8(data), timeout));
  }

  Release addTo(Release release) {
    List<Function<Keepers, AppModule>> modules = new ArrayList<>();
    modules.add(app -> this);
    release.modules().forEach(maker -> modules.add(maker.andThen(this::bind)));
    return new Release(release.name(), release.appVersion(), modules);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void endBlock(Context context, BlockResult result) {
    outbox.forEach(sending -> sending.accept(context));
    outbox.clear();
  }

  @Override
  public String negotiate(ChannelEnd.Order order, String proposed) {
    return proposed;
  }

  @Override
  public boolean mayClose() {
    return true;
  }

  @Override
  public void receive(Context context, Packet packet) {
    log.add("received " + packet.getSequence());
    Packets.acknowledge(context, packet, packet.getData());
  }

  @Override
  public void acknowledged(Context context, Packet packet, ByteString acknowledgement) {
    log.add("acknowledged " + packet.getSequence() + " " + acknowledgement.toStringUtf8());
  }

  @Override
  public void timedOut(Context context, Packet packet) {
    log.add("timed out " + packet.getSequence());
  }

  private AppModule bind(AppModule module) {
    return module instanceof IbcModule ibc
        ? new IbcModule(
            ibc.authority(), ImmutableList.<IbcPort>builder().addAll(ibc.ports()).add(this).build())
        : module;
  }
}
