package org.vatchain.modules.ibc;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.Collections;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.commitment.MerklePrefix;
import org.vatchain.proto.ibc.connection.ConnectionEnd;
import org.vatchain.proto.ibc.connection.ConnectionEnd.Counterparty;
import org.vatchain.proto.ibc.connection.ConnectionEnd.Version;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenAck;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenAckResponse;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenConfirm;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenConfirmResponse;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenInit;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenInitResponse;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenTry;
import org.vatchain.proto.ibc.connection.MsgConnectionOpenTryResponse;

/** The handshake by which two clients become a connection: init, try, ack and confirm. */
final class ConnectionMessages {
  private static final Version VERSION =
      Version.newBuilder()
          .setIdentifier("1")
          .addFeatures(ChannelEnd.Order.ORDER_ORDERED.name())
          .addFeatures(ChannelEnd.Order.ORDER_UNORDERED.name())
          .build();
  private static final int PREFIX_BYTES_MAX = 256;

  private ConnectionMessages() {}

  static void addTo(Registry registry) {
    IbcPart part = IbcPart.CONNECTION;
    part.serve(registry, MsgConnectionOpenInit.getDefaultInstance(), ConnectionMessages::init);
    part.serve(registry, MsgConnectionOpenTry.getDefaultInstance(), ConnectionMessages::attempt);
    part.serve(registry, MsgConnectionOpenAck.getDefaultInstance(), ConnectionMessages::ack);
    part.serve(
        registry, MsgConnectionOpenConfirm.getDefaultInstance(), ConnectionMessages::confirm);
  }

  static ConnectionEnd get(StateView state, String id) {
    return IbcStore.CONNECTIONS
        .find(state, Identifier.CONNECTION.key(id))
        .orElseThrow(() -> IbcError.CONNECTION_NOT_FOUND.because(id));
  }

  static ConnectionEnd get(StateView state, String id, ConnectionEnd.State expected) {
    ConnectionEnd end = get(state, id);
    IbcError.CONNECTION_STATE.unless(
        end.getState() == expected, "%s is in %s, not %s", id, end.getState(), expected);
    return end;
  }

  private static Message init(MsgConnectionOpenInit message, MessageContext context) {
    IbcError.CONNECTION_COUNTERPARTY.unless(
        message.getCounterparty().getConnectionId().isEmpty(), "it can have no id yet");
    ConnectionEnd end =
        ConnectionEnd.newBuilder()
            .setClientId(TendermintClient.active(context, message.getClientId()).id())
            .addVersions(message.hasVersion() ? within(VERSION, message.getVersion()) : VERSION)
            .setState(ConnectionEnd.State.STATE_INIT)
            .setCounterparty(checked(message.getCounterparty()))
            .setDelayPeriod(message.getDelayPeriod())
            .build();
    create(context, end, "connection_open_init");
    return MsgConnectionOpenInitResponse.getDefaultInstance();
  }

  private static Message attempt(MsgConnectionOpenTry message, MessageContext context) {
    List<Version> offered = message.getCounterpartyVersionsList();
    ConnectionEnd end =
        ConnectionEnd.newBuilder()
            .setClientId(message.getClientId())
            .addVersions(choose(offered))
            .setState(ConnectionEnd.State.STATE_TRYOPEN)
            .setCounterparty(checked(message.getCounterparty()))
            .setDelayPeriod(message.getDelayPeriod())
            .build();
    requireOtherEnd(
        RemoteState.across(context, end, message.getProofHeight()),
        message.getProofInit(),
        end,
        mirror("", end, ConnectionEnd.State.STATE_INIT).clearVersions().addAllVersions(offered));
    create(context, end, "connection_open_try");
    return MsgConnectionOpenTryResponse.getDefaultInstance();
  }

  private static Message ack(MsgConnectionOpenAck message, MessageContext context) {
    String id = message.getConnectionId();
    ConnectionEnd.Builder opened =
        get(context.state(), id, ConnectionEnd.State.STATE_INIT).toBuilder();
    opened.setVersions(0, within(opened.getVersions(0), message.getVersion()));
    opened.getCounterpartyBuilder().setConnectionId(message.getCounterpartyConnectionId());
    ConnectionEnd end = opened.setState(ConnectionEnd.State.STATE_OPEN).build();
    requireOtherEnd(
        RemoteState.across(context, end, message.getProofHeight()),
        message.getProofTry(),
        end,
        mirror(id, end, ConnectionEnd.State.STATE_TRYOPEN));
    save(context, id, end, "connection_open_ack");
    return MsgConnectionOpenAckResponse.getDefaultInstance();
  }

  private static Message confirm(MsgConnectionOpenConfirm message, MessageContext context) {
    String id = message.getConnectionId();
    ConnectionEnd end =
        get(context.state(), id, ConnectionEnd.State.STATE_TRYOPEN).toBuilder()
            .setState(ConnectionEnd.State.STATE_OPEN)
            .build();
    requireOtherEnd(
        RemoteState.across(context, end, message.getProofHeight()),
        message.getProofAck(),
        end,
        mirror(id, end, ConnectionEnd.State.STATE_OPEN));
    save(context, id, end, "connection_open_confirm");
    return MsgConnectionOpenConfirmResponse.getDefaultInstance();
  }

  /** What the other chain must hold for our end, which it knows by {@code id}. */
  private static ConnectionEnd.Builder mirror(
      String id, ConnectionEnd ours, ConnectionEnd.State theirState) {
    return ours.toBuilder()
        .setClientId(ours.getCounterparty().getClientId())
        .setState(theirState)
        .setCounterparty(
            counterparty(ours.getClientId(), id, ByteString.copyFromUtf8(IbcStore.KEY.name())));
  }

  private static void requireOtherEnd(
      RemoteState remote, ByteString proof, ConnectionEnd ours, ConnectionEnd.Builder theirs) {
    Bytes id = Identifier.CONNECTION.key(ours.getCounterparty().getConnectionId());
    remote.requireEntry(proof, IbcStore.CONNECTIONS, id, theirs.build());
  }

  private static Counterparty checked(Counterparty other) {
    ByteString prefix = other.getPrefix().getKeyPrefix();
    IbcError.CONNECTION_COUNTERPARTY.unless(
        !prefix.isEmpty() && prefix.size() <= PREFIX_BYTES_MAX,
        "its prefix must have 1 to %s bytes",
        PREFIX_BYTES_MAX);
    return counterparty(
        Identifier.CLIENT.check(other.getClientId()), other.getConnectionId(), prefix);
  }

  private static Counterparty counterparty(String client, String connection, ByteString prefix) {
    return Counterparty.newBuilder()
        .setClientId(client)
        .setConnectionId(connection)
        .setPrefix(MerklePrefix.newBuilder().setKeyPrefix(prefix))
        .build();
  }

  /** Our version, with those of its features that the other chain offers. */
  private static Version choose(List<Version> offered) {
    List<String> theirs =
        offered.stream()
            .filter(version -> version.getIdentifier().equals(VERSION.getIdentifier()))
            .limit(1)
            .flatMap(version -> version.getFeaturesList().stream())
            .toList();
    List<String> shared = VERSION.getFeaturesList().stream().filter(theirs::contains).toList();
    return within(VERSION, VERSION.toBuilder().clearFeatures().addAllFeatures(shared).build());
  }

  private static Version within(Version supported, Version proposed) {
    List<String> features = proposed.getFeaturesList();
    IbcError.CONNECTION_VERSION.unless(
        proposed.getIdentifier().equals(supported.getIdentifier())
            && !features.isEmpty()
            && features.size() <= supported.getFeaturesCount()
            && supported.getFeaturesList().containsAll(features),
        "expected version %s, with some of %s",
        supported.getIdentifier(),
        supported.getFeaturesList());
    return supported.toBuilder().clearFeatures().addAllFeatures(features).build();
  }

  private static void create(Context context, ConnectionEnd end, String event) {
    String id = IbcStore.newId(context.state(), "connection");
    IbcStore.usersOf(end.getClientId()).put(context.state(), Bytes.of(id), true);
    save(context, id, end, event);
  }

  private static void save(Context context, String id, ConnectionEnd end, String event) {
    IbcStore.CONNECTIONS.put(context.state(), Bytes.of(id), end);
    List<String> attributes =
        Lists.newArrayList("connection_id", id, "client_id", end.getClientId());
    Counterparty other = end.getCounterparty();
    Collections.addAll(attributes, "counterparty_client_id", other.getClientId());
    if (!other.getConnectionId().isEmpty()) {
      Collections.addAll(attributes, "counterparty_connection_id", other.getConnectionId());
    }
    IbcPart.CONNECTION.emit(context, event, attributes);
  }
}
