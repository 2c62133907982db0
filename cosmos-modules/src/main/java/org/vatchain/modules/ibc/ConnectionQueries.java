package org.vatchain.modules.ibc;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.proto.ibc.connection.ConnectionEnd;
import org.vatchain.proto.ibc.connection.QueryClientConnectionsRequest;
import org.vatchain.proto.ibc.connection.QueryClientConnectionsResponse;
import org.vatchain.proto.ibc.connection.QueryConnectionClientStateResponse;
import org.vatchain.proto.ibc.connection.QueryConnectionConsensusStateResponse;
import org.vatchain.proto.ibc.connection.QueryConnectionParamsResponse;
import org.vatchain.proto.ibc.connection.QueryConnectionResponse;
import org.vatchain.proto.ibc.connection.QueryConnectionsRequest;
import org.vatchain.proto.ibc.connection.QueryConnectionsResponse;
import org.vatchain.proto.ibc.connection.QueryGrpc;

/** {@code ibc.core.connection.v1.Query}. */
final class ConnectionQueries {
  private static final String PATH = "/ibc/core/connection/v1/";
  private static final int CONNECTIONS_OF_A_CLIENT_MAX = 10_000;

  private ConnectionQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getConnectionMethod(),
        PATH + "connections/{connection_id}",
        (request, context) ->
            QueryConnectionResponse.newBuilder()
                .setConnection(connection(context, request.getConnectionId()))
                .setProofHeight(ClientQueries.height(context))
                .build());
    routes.add(
        QueryGrpc.getConnectionsMethod(), PATH + "connections", ConnectionQueries::connections);
    routes.add(
        QueryGrpc.getClientConnectionsMethod(),
        PATH + "client_connections/{client_id}",
        ConnectionQueries::ofClient);
    routes.add(
        QueryGrpc.getConnectionClientStateMethod(),
        PATH + "connections/{connection_id}/client_state",
        (request, context) -> clientState(context, request.getConnectionId()));
    routes.add(
        QueryGrpc.getConnectionConsensusStateMethod(),
        PATH
            + "connections/{connection_id}/consensus_state/revision/{revision_number}/height/{revision_height}",
        (request, context) ->
            consensusState(
                context,
                request.getConnectionId(),
                new IbcHeight(request.getRevisionNumber(), request.getRevisionHeight())));
    routes.add(
        QueryGrpc.getConnectionParamsMethod(),
        PATH + "params",
        (request, context) ->
            QueryConnectionParamsResponse.newBuilder()
                .setParams(
                    QueryConnectionParamsResponse.Params.newBuilder()
                        .setMaxExpectedTimePerBlock(RemoteState.BLOCK_NANOS))
                .build());
  }

  static QueryConnectionClientStateResponse clientState(QueryContext context, String id) {
    return QueryConnectionClientStateResponse.newBuilder()
        .setIdentifiedClientState(
            ClientQueries.identified(context.state(), connection(context, id).getClientId()))
        .setProofHeight(ClientQueries.height(context))
        .build();
  }

  static QueryConnectionConsensusStateResponse consensusState(
      QueryContext context, String id, IbcHeight height) {
    String client = connection(context, id).getClientId();
    return QueryConnectionConsensusStateResponse.newBuilder()
        .setConsensusState(ClientQueries.consensus(context.state(), client, height))
        .setClientId(client)
        .setProofHeight(ClientQueries.height(context))
        .build();
  }

  @CanIgnoreReturnValue
  static ConnectionEnd connection(QueryContext context, String id) {
    return IbcStore.CONNECTIONS
        .find(context.state(), Identifier.CONNECTION.key(id))
        .orElseThrow(() -> QueryRouter.notFound("connection " + id));
  }

  private static QueryConnectionsResponse connections(
      QueryConnectionsRequest request, QueryContext context) {
    Paged page = Paged.of(IbcStore.CONNECTIONS, context.state(), request.getPagination());
    QueryConnectionsResponse.Builder response = QueryConnectionsResponse.newBuilder();
    for (String id : page.map(Bytes::text)) {
      ConnectionEnd end = connection(context, id);
      response
          .addConnectionsBuilder()
          .setId(id)
          .setClientId(end.getClientId())
          .addAllVersions(end.getVersionsList())
          .setState(end.getState())
          .setCounterparty(end.getCounterparty())
          .setDelayPeriod(end.getDelayPeriod());
    }
    return response.setPagination(page.response()).setHeight(ClientQueries.height(context)).build();
  }

  private static QueryClientConnectionsResponse ofClient(
      QueryClientConnectionsRequest request, QueryContext context) {
    String client = ClientQueries.identified(context.state(), request.getClientId()).getClientId();
    List<Bytes> ids = IbcStore.usersOf(client).ids(context.state(), CONNECTIONS_OF_A_CLIENT_MAX);
    return QueryClientConnectionsResponse.newBuilder()
        .addAllConnectionPaths(Lists.transform(ids, Bytes::text))
        .setProofHeight(ClientQueries.height(context))
        .build();
  }
}
