package org.vatchain.app.query;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.gov.Governance;
import org.vatchain.app.proto.node.ConfigResponse;
import org.vatchain.app.proto.node.ServiceGrpc;
import org.vatchain.app.proto.node.StatusResponse;
import org.vatchain.app.store.StoreView;

/** {@code cosmos.base.node.v1beta1.Service}. */
final class NodeQueries {
  private NodeQueries() {}

  static void addTo(Routes routes, AppConfig config) {
    routes.add(
        ServiceGrpc.getConfigMethod(),
        (request, context) ->
            ConfigResponse.newBuilder()
                .setMinimumGasPrice(config.get(AppConfig.MINIMUM_GAS_PRICES).toString())
                .setPruningKeepRecent(config.get(AppConfig.KEEP_HEIGHTS).toString())
                .setHaltHeight(config.get(AppConfig.HALT_HEIGHT))
                .build());
    routes.add(ServiceGrpc.getStatusMethod(), (request, context) -> status(context.state()));
  }

  private static StatusResponse status(StoreView state) {
    return StatusResponse.newBuilder()
        .setEarliestStoreHeight(state.retained().oldest())
        .setHeight(state.height())
        .setTimestamp(Timestamps.fromMillis(Governance.LAST_BLOCK.get(state).timeMillis()))
        .setAppHash(ByteString.copyFrom(state.appHash().bytes().array()))
        .build();
  }
}
