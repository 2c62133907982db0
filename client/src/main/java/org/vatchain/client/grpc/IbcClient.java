package org.vatchain.client.grpc;

import static org.vatchain.proto.ibc.channel.QueryGrpc.getChannelClientStateMethod;
import static org.vatchain.proto.ibc.channel.QueryGrpc.getChannelsMethod;
import static org.vatchain.proto.ibc.channel.QueryGrpc.getPacketCommitmentsMethod;
import static org.vatchain.proto.ibc.client.QueryGrpc.getClientStatesMethod;
import static org.vatchain.proto.ibc.client.QueryGrpc.getClientStatusMethod;
import static org.vatchain.proto.ibc.connection.QueryGrpc.getConnectionsMethod;
import static org.vatchain.proto.ibc.transfer.QueryGrpc.getDenomsMethod;
import static org.vatchain.proto.ibc.transfer.QueryGrpc.getTotalEscrowForDenomMethod;

import com.google.protobuf.InvalidProtocolBufferException;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.modules.transfer.DenomTrace;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.ibc.channel.IdentifiedChannel;
import org.vatchain.proto.ibc.channel.PacketState;
import org.vatchain.proto.ibc.channel.QueryChannelRequest;
import org.vatchain.proto.ibc.channel.QueryChannelsRequest;
import org.vatchain.proto.ibc.channel.QueryPacketCommitmentsRequest;
import org.vatchain.proto.ibc.client.IdentifiedClientState;
import org.vatchain.proto.ibc.client.QueryClientStateRequest;
import org.vatchain.proto.ibc.client.QueryClientStatesRequest;
import org.vatchain.proto.ibc.connection.IdentifiedConnection;
import org.vatchain.proto.ibc.connection.QueryConnectionsRequest;
import org.vatchain.proto.ibc.tendermint.ClientState;
import org.vatchain.proto.ibc.transfer.QueryDenomsRequest;
import org.vatchain.proto.ibc.transfer.QueryTotalEscrowForDenomRequest;

/** The queries of IBC. */
public record IbcClient(NodeClient node) {
  /** A light client, and whether it is Active, Expired or Frozen. */
  public record Client(String id, ClientState terms, String status) {}

  public List<Client> clients() {
    return node
        .askWhole(getClientStatesMethod(), QueryClientStatesRequest.getDefaultInstance())
        .getClientStatesList()
        .stream()
        .map(this::describe)
        .toList();
  }

  public Client clientOf(IdentifiedChannel channel) {
    return describe(
        node.ask(
                getChannelClientStateMethod(),
                QueryChannelRequest.newBuilder()
                    .setPortId(channel.getPortId())
                    .setChannelId(channel.getChannelId())
                    .build())
            .getIdentifiedClientState());
  }

  public List<IdentifiedConnection> connections() {
    return node.askWhole(getConnectionsMethod(), QueryConnectionsRequest.getDefaultInstance())
        .getConnectionsList();
  }

  public List<IdentifiedChannel> channels() {
    return node.askWhole(getChannelsMethod(), QueryChannelsRequest.getDefaultInstance())
        .getChannelsList();
  }

  /** The sequences of the packets that were sent, and are neither acknowledged nor timed out. */
  public List<Long> pending(String port, String channel) {
    var request = QueryPacketCommitmentsRequest.newBuilder().setPortId(port).setChannelId(channel);
    return node
        .askWhole(getPacketCommitmentsMethod(), request.build())
        .getCommitmentsList()
        .stream()
        .map(PacketState::getSequence)
        .sorted()
        .toList();
  }

  public List<DenomTrace> denoms() {
    return node
        .askWhole(getDenomsMethod(), QueryDenomsRequest.getDefaultInstance())
        .getDenomsList()
        .stream()
        .map(DenomTrace::fromProto)
        .toList();
  }

  public Coin escrow(String denom) {
    return node.ask(
            getTotalEscrowForDenomMethod(),
            QueryTotalEscrowForDenomRequest.newBuilder().setDenom(denom).build())
        .getAmount();
  }

  private Client describe(IdentifiedClientState client) {
    String status =
        node.ask(
                getClientStatusMethod(),
                QueryClientStateRequest.newBuilder().setClientId(client.getClientId()).build())
            .getStatus();
    try {
      return new Client(
          client.getClientId(), client.getClientState().unpack(ClientState.class), status);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("the node has a kind of client that this release does not know", e);
    }
  }
}
