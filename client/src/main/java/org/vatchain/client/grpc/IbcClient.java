package org.vatchain.client.grpc;

import com.google.protobuf.InvalidProtocolBufferException;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.modules.transfer.DenomTrace;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.ibc.channel.IdentifiedChannel;
import org.vatchain.proto.ibc.channel.PacketState;
import org.vatchain.proto.ibc.channel.QueryChannelRequest;
import org.vatchain.proto.ibc.channel.QueryChannelsRequest;
import org.vatchain.proto.ibc.channel.QueryChannelsResponse;
import org.vatchain.proto.ibc.channel.QueryPacketCommitmentsRequest;
import org.vatchain.proto.ibc.channel.QueryPacketCommitmentsResponse;
import org.vatchain.proto.ibc.client.IdentifiedClientState;
import org.vatchain.proto.ibc.client.QueryClientStateRequest;
import org.vatchain.proto.ibc.client.QueryClientStatesRequest;
import org.vatchain.proto.ibc.client.QueryClientStatesResponse;
import org.vatchain.proto.ibc.connection.IdentifiedConnection;
import org.vatchain.proto.ibc.connection.QueryConnectionsRequest;
import org.vatchain.proto.ibc.connection.QueryConnectionsResponse;
import org.vatchain.proto.ibc.tendermint.ClientState;
import org.vatchain.proto.ibc.transfer.QueryDenomsRequest;
import org.vatchain.proto.ibc.transfer.QueryDenomsResponse;
import org.vatchain.proto.ibc.transfer.QueryTotalEscrowForDenomRequest;

/** The queries of IBC. */
public record IbcClient(NodeClient node) {
  /** A light client, and whether it is Active, Expired or Frozen. */
  public record Client(String id, ClientState terms, String status) {}

  public List<Client> clients() {
    return NodeClient.pages(
            page ->
                node.ask(
                    org.vatchain.proto.ibc.client.QueryGrpc.getClientStatesMethod(),
                    QueryClientStatesRequest.newBuilder().setPagination(page).build()),
            QueryClientStatesResponse::getPagination)
        .stream()
        .flatMap(page -> page.getClientStatesList().stream())
        .map(this::describe)
        .toList();
  }

  public Client clientOf(IdentifiedChannel channel) {
    return describe(
        node.ask(
                org.vatchain.proto.ibc.channel.QueryGrpc.getChannelClientStateMethod(),
                QueryChannelRequest.newBuilder()
                    .setPortId(channel.getPortId())
                    .setChannelId(channel.getChannelId())
                    .build())
            .getIdentifiedClientState());
  }

  public List<IdentifiedConnection> connections() {
    return NodeClient.pages(
            page ->
                node.ask(
                    org.vatchain.proto.ibc.connection.QueryGrpc.getConnectionsMethod(),
                    QueryConnectionsRequest.newBuilder().setPagination(page).build()),
            QueryConnectionsResponse::getPagination)
        .stream()
        .flatMap(page -> page.getConnectionsList().stream())
        .toList();
  }

  public List<IdentifiedChannel> channels() {
    return NodeClient.pages(
            page ->
                node.ask(
                    org.vatchain.proto.ibc.channel.QueryGrpc.getChannelsMethod(),
                    QueryChannelsRequest.newBuilder().setPagination(page).build()),
            QueryChannelsResponse::getPagination)
        .stream()
        .flatMap(page -> page.getChannelsList().stream())
        .toList();
  }

  /** The sequences of the packets that were sent, and are neither acknowledged nor timed out. */
  public List<Long> pending(String port, String channel) {
    QueryPacketCommitmentsRequest.Builder request =
        QueryPacketCommitmentsRequest.newBuilder().setPortId(port).setChannelId(channel);
    return NodeClient.pages(
            page ->
                node.ask(
                    org.vatchain.proto.ibc.channel.QueryGrpc.getPacketCommitmentsMethod(),
                    request.setPagination(page).build()),
            QueryPacketCommitmentsResponse::getPagination)
        .stream()
        .flatMap(page -> page.getCommitmentsList().stream())
        .map(PacketState::getSequence)
        .sorted()
        .toList();
  }

  public List<DenomTrace> denoms() {
    return NodeClient.pages(
            page ->
                node.ask(
                    org.vatchain.proto.ibc.transfer.QueryGrpc.getDenomsMethod(),
                    QueryDenomsRequest.newBuilder().setPagination(page).build()),
            QueryDenomsResponse::getPagination)
        .stream()
        .flatMap(page -> page.getDenomsList().stream())
        .map(DenomTrace::fromProto)
        .toList();
  }

  public Coin escrow(String denom) {
    return node.ask(
            org.vatchain.proto.ibc.transfer.QueryGrpc.getTotalEscrowForDenomMethod(),
            QueryTotalEscrowForDenomRequest.newBuilder().setDenom(denom).build())
        .getAmount();
  }

  private Client describe(IdentifiedClientState client) {
    String status =
        node.ask(
                org.vatchain.proto.ibc.client.QueryGrpc.getClientStatusMethod(),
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
