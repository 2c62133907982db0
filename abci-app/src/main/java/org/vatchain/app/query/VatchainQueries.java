package org.vatchain.app.query;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Version;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.gov.Governance;
import org.vatchain.app.gov.Validators;
import org.vatchain.app.proto.v1.Bundle;
import org.vatchain.app.proto.v1.QueryAppHashRequest;
import org.vatchain.app.proto.v1.QueryAppHashResponse;
import org.vatchain.app.proto.v1.QueryBundleResponse;
import org.vatchain.app.proto.v1.QueryBundlesRequest;
import org.vatchain.app.proto.v1.QueryBundlesResponse;
import org.vatchain.app.proto.v1.QueryConsoleResponse;
import org.vatchain.app.proto.v1.QueryGrpc;
import org.vatchain.app.proto.v1.QueryOutcomeRequest;
import org.vatchain.app.proto.v1.QueryOutcomeResponse;
import org.vatchain.app.proto.v1.QueryParamsResponse;
import org.vatchain.app.proto.v1.QueryStatusResponse;
import org.vatchain.app.proto.v1.QueryValidatorsResponse;
import org.vatchain.app.proto.v1.QueryVatRequest;
import org.vatchain.app.proto.v1.QueryVatResponse;
import org.vatchain.app.proto.v1.QueryVatsRequest;
import org.vatchain.app.proto.v1.QueryVatsResponse;
import org.vatchain.app.proto.v1.Vat;
import org.vatchain.app.store.StateView;
import org.vatchain.app.store.StoreName;
import org.vatchain.app.store.StoreView;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.swingset.Outcomes;
import org.vatchain.app.swingset.VatName;
import org.vatchain.app.text.Text;
import org.vatchain.cdp.Bytes;
import org.vatchain.kernel.api.Report;

/** {@code vatchain.v1.Query}. */
final class VatchainQueries {
  private static final int VAT_HASHES_DEFAULT = 10_000;

  private VatchainQueries() {}

  static void addTo(Routes routes, Chain chain, AppConfig config) {
    routes.add(QueryGrpc.getStatusMethod(), (request, context) -> status(context.state(), config));
    routes.add(QueryGrpc.getAppHashMethod(), VatchainQueries::appHash);
    routes.add(QueryGrpc.getVatsMethod(), VatchainQueries::vats);
    routes.add(QueryGrpc.getVatMethod(), VatchainQueries::vat);
    routes.add(QueryGrpc.getOutcomeMethod(), VatchainQueries::outcome);
    routes.add(QueryGrpc.getBundlesMethod(), VatchainQueries::bundles);
    routes.add(
        QueryGrpc.getBundleMethod(),
        (request, context) ->
            QueryBundleResponse.newBuilder()
                .setBundle(bundle(context.state(), request.getId()))
                .build());
    routes.add(
        QueryGrpc.getParamsMethod(),
        (request, context) ->
            QueryParamsResponse.newBuilder()
                .setParams(Governance.PARAMS.get(context.state()).toProto())
                .setAuthority(Governance.AUTHORITY.get(context.state()).toString())
                .build());
    routes.add(QueryGrpc.getValidatorsMethod(), (request, context) -> validators(context.state()));
    routes.add(
        QueryGrpc.getConsoleMethod(),
        (request, context) ->
            QueryConsoleResponse.newBuilder()
                .addAllLines(
                    chain.announcer().consoles().recent(request.getVat(), request.getAfter()))
                .build());
  }

  private static QueryStatusResponse status(StoreView state, AppConfig config) {
    return QueryStatusResponse.newBuilder()
        .setChainId(Governance.IDENTITY.get(state).chainId())
        .setHeight(state.height())
        .setTime(Timestamps.fromMillis(Governance.LAST_BLOCK.get(state).timeMillis()))
        .setAppHash(Text.hex(state.appHash()))
        .setEarliestHeight(state.retained().oldest())
        .setInboundLength(Mirror.INBOUND_LENGTH.get(state))
        .setBacklog(Mirror.KERNEL.get(state).backlog())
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
    for (StoreName store : StoreName.values()) {
      response.addStoresBuilder().setName(store.toString()).setHash(Text.hex(state.rootOf(store)));
    }
    return response.build();
  }

  private static QueryVatsResponse vats(QueryVatsRequest request, QueryContext context) {
    StoreView state = context.state();
    Paged page = Paged.of(Mirror.VATS, state, request.getPagination());
    return QueryVatsResponse.newBuilder()
        .addAllVats(page.map(id -> describe(state, Mirror.VATS.get(state, id))))
        .setPagination(page.response())
        .build();
  }

  private static QueryVatResponse vat(QueryVatRequest request, QueryContext context) {
    Report.VatChanged vat =
        Mirror.findVat(context.state(), request.getVat())
            .orElseThrow(() -> Queries.notFound("vat " + Text.quote(request.getVat())));
    return QueryVatResponse.newBuilder().setVat(describe(context.state(), vat)).build();
  }

  private static Vat describe(StateView state, Report.VatChanged vat) {
    Vat.Builder described =
        Vat.newBuilder()
            .setId(vat.id().toString())
            .setName(vat.name())
            .setWorkerVersion(vat.workerVersion())
            .setIncarnation(vat.incarnation())
            .setStep(vat.step())
            .setHash(Text.hex(vat.hash()))
            .setComputrons(vat.computrons())
            .setInputQueueLength(vat.inputQueueLength())
            .setOutputQueueLength(vat.outputQueueLength());
    VatName.find(state, vat.name())
        .filter(name -> vat.id().equals(name.vat()))
        .ifPresent(
            name ->
                described
                    .setPublished(Mirror.isPublished(state, vat.name()))
                    .setOwner(
                        requireNonNullElse(name.owner(), Governance.AUTHORITY.get(state))
                            .toString())
                    .setAddress(VatName.addressOf(vat.name()).toString()));
    return described.build();
  }

  private static QueryOutcomeResponse outcome(QueryOutcomeRequest request, QueryContext context) {
    String id = Outcomes.actionId(Text.parseHash(request.getTxHash()), request.getMsgIndex());
    Outcomes.Outcome outcome =
        Outcomes.BY_ACTION
            .find(context.state(), Bytes.of(id))
            .orElseThrow(() -> Queries.notFound("outcome " + id));
    QueryOutcomeResponse.Builder response =
        QueryOutcomeResponse.newBuilder().setQueuedHeight(outcome.queuedHeight());
    Outcomes.Settlement settled = outcome.settlement();
    if (settled != null) {
      response
          .setState(
              settled.fulfilled()
                  ? QueryOutcomeResponse.State.FULFILLED
                  : QueryOutcomeResponse.State.REJECTED)
          .setResult(settled.result())
          .setSettledHeight(settled.height());
    }
    return response.build();
  }

  private static QueryBundlesResponse bundles(QueryBundlesRequest request, QueryContext context) {
    Paged page = Paged.of(Mirror.BUNDLES, context.state(), request.getPagination());
    return QueryBundlesResponse.newBuilder()
        .addAllBundles(page.map(id -> bundle(context.state(), id.text())))
        .setPagination(page.response())
        .build();
  }

  private static Bundle bundle(StateView state, String id) {
    long height =
        Mirror.BUNDLES
            .find(state, Bytes.of(id))
            .orElseThrow(() -> Queries.notFound("bundle " + Text.quote(id)));
    return Bundle.newBuilder().setId(id).setInstalledHeight(height).build();
  }

  private static QueryValidatorsResponse validators(StateView state) {
    QueryValidatorsResponse.Builder response = QueryValidatorsResponse.newBuilder();
    Validators.all(state)
        .forEach(
            (key, validator) ->
                response
                    .addValidatorsBuilder()
                    .setPubKey(ByteString.copyFrom(key.array()))
                    .setPower(validator.power())
                    .setName(validator.name()));
    return response.build();
  }
}
