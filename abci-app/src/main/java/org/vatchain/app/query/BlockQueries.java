package org.vatchain.app.query;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import org.vatchain.app.release.Version;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.proto.abci.RequestQuery;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.base.PageResponse;
import org.vatchain.proto.blocks.ABCIQueryRequest;
import org.vatchain.proto.blocks.ABCIQueryResponse;
import org.vatchain.proto.blocks.Block;
import org.vatchain.proto.blocks.GetBlockResponse;
import org.vatchain.proto.blocks.GetNodeInfoResponse;
import org.vatchain.proto.blocks.GetSyncingResponse;
import org.vatchain.proto.blocks.GetValidatorSetResponse;
import org.vatchain.proto.blocks.ServiceGrpc;
import org.vatchain.proto.v1.LightGrpc;

/** {@code cosmos.base.tendermint.v1beta1.Service} and {@code vatchain.v1.Light}. */
final class BlockQueries {
  /** The Cosmos SDK whose formats the chain has. Clients choose their encodings by it. */
  private static final String SDK_VERSION = "v0.53.0";

  private static final String IBC_VERSION = "v10.5.0";

  private BlockQueries() {}

  static void addTo(QueryRouter routes, Consensus consensus, Queries queries) {
    routes.relay(
        ServiceGrpc.getGetNodeInfoMethod(),
        "/cosmos/base/tendermint/v1beta1/node_info",
        request -> nodeInfo(consensus));
    routes.relay(
        ServiceGrpc.getGetSyncingMethod(),
        "/cosmos/base/tendermint/v1beta1/syncing",
        request -> GetSyncingResponse.newBuilder().setSyncing(consensus.isSyncing()).build());
    routes.relay(
        ServiceGrpc.getGetLatestBlockMethod(),
        "/cosmos/base/tendermint/v1beta1/blocks/latest",
        request -> queries.turns().fetching(() -> withSdkBlock(consensus.block(0))));
    routes.relay(
        ServiceGrpc.getGetBlockByHeightMethod(),
        "/cosmos/base/tendermint/v1beta1/blocks/{height}",
        request ->
            queries
                .turns()
                .fetching(() -> withSdkBlock(consensus.block(positive(request.getHeight())))));
    routes.relay(
        ServiceGrpc.getGetLatestValidatorSetMethod(),
        "/cosmos/base/tendermint/v1beta1/validatorsets/latest",
        request -> page(consensus.validators(0), request.getPagination()));
    routes.relay(
        ServiceGrpc.getGetValidatorSetByHeightMethod(),
        "/cosmos/base/tendermint/v1beta1/validatorsets/{height}",
        request ->
            page(consensus.validators(positive(request.getHeight())), request.getPagination()));
    routes.relay(
        LightGrpc.getBlockMethod(),
        "/vatchain/v1/light_blocks/{height}",
        request -> consensus.lightBlock(request.getHeight()));
    routes.relay(
        ServiceGrpc.getABCIQueryMethod(),
        "/cosmos/base/tendermint/v1beta1/abci_query",
        request -> abciQuery(queries, request));
  }

  /** The SDK does not read 0 as the latest, and a client that sends it has left the height out. */
  static long positive(long height) {
    if (height < 1) {
      throw new BadInput("height must be greater than 0, but got " + height);
    }
    return height;
  }

  private static GetNodeInfoResponse nodeInfo(Consensus consensus) {
    GetNodeInfoResponse.Builder response =
        GetNodeInfoResponse.newBuilder().setDefaultNodeInfo(consensus.nodeInfo());
    response
        .getApplicationVersionBuilder()
        .setName("vatchain")
        .setAppName(Version.NAME)
        .setVersion(Version.RELEASE)
        .setCosmosSdkVersion(SDK_VERSION);
    // Relayers learn from these Go modules' versions which dialects a node speaks.
    ImmutableMap.of(
            "github.com/cometbft/cometbft",
            "v" + response.getDefaultNodeInfo().getVersion(),
            "github.com/cosmos/cosmos-sdk",
            SDK_VERSION,
            "github.com/cosmos/ibc-go/v10",
            IBC_VERSION)
        .forEach(
            (path, version) ->
                response
                    .getApplicationVersionBuilder()
                    .addBuildDepsBuilder()
                    .setPath(path)
                    .setVersion(version));
    return response.build();
  }

  private static GetBlockResponse withSdkBlock(GetBlockResponse found) {
    GetBlockResponse.Builder response = found.toBuilder();
    Block.Header.Builder header =
        response
            .getSdkBlockBuilder()
            .setData(found.getBlock().getData())
            .setEvidence(found.getBlock().getEvidence())
            .setLastCommit(found.getBlock().getLastCommit())
            .getHeaderBuilder();
    // The two headers have the same fields, and only a validator's address has another type.
    found
        .getBlock()
        .getHeader()
        .getAllFields()
        .forEach(
            (field, value) ->
                header.setField(
                    header.getDescriptorForType().findFieldByNumber(field.getNumber()),
                    field.getNumber() == Block.Header.PROPOSER_ADDRESS_FIELD_NUMBER
                        ? Address.consensusText(((ByteString) value).toByteArray())
                        : value));
    return response.build();
  }

  private static GetValidatorSetResponse page(GetValidatorSetResponse all, PageRequest request) {
    return all.toBuilder()
        .clearValidators()
        .addAllValidators(Paged.slice(all.getValidatorsList(), request))
        .setPagination(PageResponse.newBuilder().setTotal(all.getValidatorsCount()))
        .build();
  }

  private static ABCIQueryResponse abciQuery(Queries queries, ABCIQueryRequest request) {
    ResponseQuery answer =
        queries.answer(
            RequestQuery.newBuilder()
                .setPath(request.getPath())
                .setData(request.getData())
                .setHeight(request.getHeight())
                .setProve(request.getProve())
                .build());
    return ABCIQueryResponse.newBuilder()
        .setCode(answer.getCode())
        .setCodespace(answer.getCodespace())
        .setLog(answer.getLog())
        .setKey(answer.getKey())
        .setValue(answer.getValue())
        .setProofOps(answer.getProofOps())
        .setHeight(answer.getHeight())
        .build();
  }
}
