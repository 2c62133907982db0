package org.vatchain.modules.ibc;

import com.google.protobuf.Any;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.proto.ibc.client.Height;
import org.vatchain.proto.ibc.client.IdentifiedClientState;
import org.vatchain.proto.ibc.client.QueryClientParamsResponse;
import org.vatchain.proto.ibc.client.QueryClientStateResponse;
import org.vatchain.proto.ibc.client.QueryClientStatesRequest;
import org.vatchain.proto.ibc.client.QueryClientStatesResponse;
import org.vatchain.proto.ibc.client.QueryClientStatusResponse;
import org.vatchain.proto.ibc.client.QueryConsensusStateHeightsResponse;
import org.vatchain.proto.ibc.client.QueryConsensusStateRequest;
import org.vatchain.proto.ibc.client.QueryConsensusStateResponse;
import org.vatchain.proto.ibc.client.QueryConsensusStatesRequest;
import org.vatchain.proto.ibc.client.QueryConsensusStatesResponse;
import org.vatchain.proto.ibc.client.QueryGrpc;

/** {@code ibc.core.client.v1.Query}. */
final class ClientQueries {
  private static final String PATH = "/ibc/core/client/v1/";

  private ClientQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getClientStateMethod(),
        PATH + "client_states/{client_id}",
        (request, context) ->
            QueryClientStateResponse.newBuilder()
                .setClientState(identified(context.state(), request.getClientId()).getClientState())
                .setProofHeight(height(context))
                .build());
    routes.add(QueryGrpc.getClientStatesMethod(), PATH + "client_states", ClientQueries::clients);
    routes.add(
        QueryGrpc.getConsensusStateMethod(),
        PATH + "consensus_states/{client_id}/revision/{revision_number}/height/{revision_height}",
        ClientQueries::consensusState);
    routes.add(
        QueryGrpc.getConsensusStatesMethod(),
        PATH + "consensus_states/{client_id}",
        ClientQueries::consensusStates);
    routes.add(
        QueryGrpc.getConsensusStateHeightsMethod(),
        PATH + "consensus_states/{client_id}/heights",
        (request, context) -> {
          Paged page = heights(request, context);
          return QueryConsensusStateHeightsResponse.newBuilder()
              .addAllConsensusStateHeights(page.map(id -> IbcHeight.fromId(id).toProto()))
              .setPagination(page.response())
              .build();
        });
    routes.add(
        QueryGrpc.getClientStatusMethod(),
        PATH + "client_status/{client_id}",
        (request, context) -> {
          StateView state = context.state();
          TendermintClient.Standing standing =
              client(state, request.getClientId())
                  .standing(state, ChainState.LAST_BLOCK.get(state));
          return QueryClientStatusResponse.newBuilder().setStatus(standing.toString()).build();
        });
    routes.add(
        QueryGrpc.getClientParamsMethod(),
        PATH + "params",
        (request, context) ->
            QueryClientParamsResponse.newBuilder()
                .setParams(
                    QueryClientParamsResponse.Params.newBuilder()
                        .addAllowedClients(TendermintClient.TYPE))
                .build());
  }

  /** The height of the state that answers. */
  static Height height(QueryContext context) {
    return IbcHeight.own(context.state()).toProto();
  }

  static IdentifiedClientState identified(StateView state, String id) {
    return IdentifiedClientState.newBuilder()
        .setClientId(id)
        .setClientState(Any.pack(client(state, id).terms(), "/"))
        .build();
  }

  static Any consensus(StateView state, String client, IbcHeight height) {
    return IbcStore.consensusState(Identifier.CLIENT.check(client), height)
        .find(state)
        .orElseThrow(() -> QueryRouter.notFound("consensus state " + height + " of " + client));
  }

  private static TendermintClient client(StateView state, String id) {
    return TendermintClient.find(state, id)
        .orElseThrow(() -> QueryRouter.notFound("light client " + id));
  }

  private static QueryClientStatesResponse clients(
      QueryClientStatesRequest request, QueryContext context) {
    Paged page = Paged.of(IbcStore.CLIENT_IDS, context.state(), request.getPagination());
    return QueryClientStatesResponse.newBuilder()
        .addAllClientStates(page.map(id -> identified(context.state(), id.text())))
        .setPagination(page.response())
        .build();
  }

  private static QueryConsensusStateResponse consensusState(
      QueryConsensusStateRequest request, QueryContext context) {
    IbcHeight height =
        request.getLatestHeight()
            ? client(context.state(), request.getClientId()).latest()
            : new IbcHeight(request.getRevisionNumber(), request.getRevisionHeight());
    return QueryConsensusStateResponse.newBuilder()
        .setConsensusState(consensus(context.state(), request.getClientId(), height))
        .setProofHeight(height(context))
        .build();
  }

  private static QueryConsensusStatesResponse consensusStates(
      QueryConsensusStatesRequest request, QueryContext context) {
    Paged page = heights(request, context);
    QueryConsensusStatesResponse.Builder response = QueryConsensusStatesResponse.newBuilder();
    for (IbcHeight height : page.map(IbcHeight::fromId)) {
      response
          .addConsensusStatesBuilder()
          .setHeight(height.toProto())
          .setConsensusState(consensus(context.state(), request.getClientId(), height));
    }
    return response.setPagination(page.response()).build();
  }

  private static Paged heights(QueryConsensusStatesRequest request, QueryContext context) {
    String client = Identifier.CLIENT.check(request.getClientId());
    return Paged.of(IbcStore.arrivals(client), context.state(), request.getPagination());
  }
}
