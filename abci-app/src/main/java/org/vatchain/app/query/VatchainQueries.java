package org.vatchain.app.query;

import com.google.protobuf.util.Timestamps;
import io.grpc.Status;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.release.Version;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.swingset.Pace;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.kernel.api.Report;
import org.vatchain.proto.v1.QueryAppHashRequest;
import org.vatchain.proto.v1.QueryAppHashResponse;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryStatusResponse;

/** The methods of {@code vatchain.v1.Query} that tell of this node, and of the state as a whole. */
final class VatchainQueries {
  private static final int VAT_HASHES_DEFAULT = 10_000;

  private VatchainQueries() {}

  static void addTo(QueryRouter routes, Chain chain, AppConfig config, boolean showsConsoles) {
    routes.add(
        QueryGrpc.getStatusMethod(),
        "/vatchain/v1/status",
        (request, context) -> status(context.state(), config));
    routes.add(QueryGrpc.getAppHashMethod(), "/vatchain/v1/app_hash", VatchainQueries::appHash);

    routes.add(
        QueryGrpc.getConsoleMethod(),
        "/vatchain/v1/console",
        (request, context) -> {
          if (!showsConsoles) {
            throw Status.PERMISSION_DENIED
                .withDescription("this node shows its consoles only at its monitor's address")
                .asRuntimeException();
          }
          return chain.announcer().consoles().recent(request.getVat(), request.getAfter());
        });
    routes.add(
        QueryGrpc.getErrorsMethod(),
        "/vatchain/v1/errors",
        (request, context) ->
            chain.announcer().consoles().errors(request.getVat(), request.getAfter()));
  }

  private static QueryStatusResponse status(StoreView state, AppConfig config) {
    return QueryStatusResponse.newBuilder()
        .setChainId(ChainState.IDENTITY.get(state).chainId())
        .setHeight(state.height())
        .setTime(Timestamps.fromMillis(ChainState.LAST_BLOCK.get(state).timeMillis()))
        .setAppHash(Text.hex(state.appHash()))
        .setEarliestHeight(state.retained().oldest())
        .setInboundLength(Mirror.INBOUND_LENGTH.get(state))
        .setBacklog(Mirror.KERNEL.get(state).backlog())
        .setPace(Pace.percentOf(state))
        .setVersion(Version.RELEASE)
        .setMinimumGasPrices(config.get(AppConfig.MINIMUM_GAS_PRICES).toString())
        .build();
  }

  private static QueryAppHashResponse appHash(QueryAppHashRequest request, QueryContext context) {
    StoreView state = context.stateAt(request.getHeight());
    Paged page = Paged.of(Mirror.VATS, state, request.getPagination(), VAT_HASHES_DEFAULT);
    QueryAppHashResponse.Builder response =
        QueryAppHashResponse.newBuilder()
            .setHeight(state.height())
            .setAppHash(Text.hex(state.appHash()))
            .setKernelHash(Text.hex(Mirror.KERNEL.get(state).hash()))
            .setPagination(page.response());
    for (Report.VatChanged vat : page.map(id -> Mirror.VATS.get(state, id))) {
      response
          .addVatsBuilder()
          .setId(vat.id().toString())
          .setName(vat.name())
          .setHash(Text.hex(vat.hash()));
    }
    for (StoreKey store : state.stores()) {
      response.addStoresBuilder().setName(store.toString()).setHash(Text.hex(state.rootOf(store)));
    }
    return response.build();
  }
}
