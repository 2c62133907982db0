package org.vatchain.app.query;

import com.google.protobuf.util.Timestamps;
import org.vatchain.app.config.AppConfig;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.proto.node.ConfigResponse;
import org.vatchain.proto.node.ServiceGrpc;
import org.vatchain.proto.node.StatusResponse;

/** {@code cosmos.base.node.v1beta1.Service}. */
final class NodeQueries {
  private NodeQueries() {}

  static void addTo(QueryRouter routes, AppConfig config) {
    routes.add(
        ServiceGrpc.getConfigMethod(),
        "/cosmos/base/node/v1beta1/config",
        (request, context) ->
            ConfigResponse.newBuilder()
                .setMinimumGasPrice(config.get(AppConfig.MINIMUM_GAS_PRICES).toString())
                .setPruningKeepRecent(config.get(AppConfig.KEEP_HEIGHTS).toString())
                .setHaltHeight(config.get(AppConfig.HALT_HEIGHT))
                .build());
    routes.add(
        ServiceGrpc.getStatusMethod(),
        "/cosmos/base/node/v1beta1/status",
        (request, context) -> status(context.state()));
  }

  private static StatusResponse status(StoreView state) {
    return StatusResponse.newBuilder()
        .setEarliestStoreHeight(state.retained().oldest())
        .setHeight(state.height())
        .setTimestamp(Timestamps.fromMillis(ChainState.LAST_BLOCK.get(state).timeMillis()))
        .setAppHash(CometBytes.bytesOf(state.appHash()))
        .build();
  }
}
