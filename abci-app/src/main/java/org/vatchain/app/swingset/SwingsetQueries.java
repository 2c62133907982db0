package org.vatchain.app.swingset;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.Report;
import org.vatchain.modules.authority.Authority;
import org.vatchain.proto.v1.Bundle;
import org.vatchain.proto.v1.QueryBundleResponse;
import org.vatchain.proto.v1.QueryBundlesRequest;
import org.vatchain.proto.v1.QueryBundlesResponse;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryOutcomeRequest;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.QueryParamsResponse;
import org.vatchain.proto.v1.QueryVatRequest;
import org.vatchain.proto.v1.QueryVatResponse;
import org.vatchain.proto.v1.QueryVatsRequest;
import org.vatchain.proto.v1.QueryVatsResponse;
import org.vatchain.proto.v1.Vat;

/** The methods of {@code vatchain.v1.Query} that tell of vats, bundles and the parameters. */
record SwingsetQueries(Authority authority) {
  void addTo(QueryRouter routes) {
    routes.add(QueryGrpc.getVatsMethod(), "/vatchain/v1/vats", this::vats);
    routes.add(QueryGrpc.getVatMethod(), "/vatchain/v1/vats/{vat}", this::vat);
    routes.add(
        QueryGrpc.getOutcomeMethod(),
        "/vatchain/v1/outcomes/{tx_hash}/{msg_index}",
        SwingsetQueries::outcome);
    routes.add(QueryGrpc.getBundlesMethod(), "/vatchain/v1/bundles", SwingsetQueries::bundles);
    routes.add(
        QueryGrpc.getBundleMethod(),
        "/vatchain/v1/bundles/{id}",
        (request, context) ->
            QueryBundleResponse.newBuilder()
                .setBundle(bundle(context.state(), request.getId()))
                .build());
    routes.add(
        QueryGrpc.getParamsMethod(),
        "/vatchain/v1/params",
        (request, context) ->
            QueryParamsResponse.newBuilder()
                .setParams(SwingsetParams.CURRENT.get(context.state()).toProto())
                .setAuthority(authority.address(context.state()).toString())
                .build());
  }

  private QueryVatsResponse vats(QueryVatsRequest request, QueryContext context) {
    StoreView state = context.state();
    Paged page = Paged.of(Mirror.VATS, state, request.getPagination());
    return QueryVatsResponse.newBuilder()
        .addAllVats(page.map(id -> describe(state, Mirror.VATS.get(state, id))))
        .setPagination(page.response())
        .build();
  }

  private QueryVatResponse vat(QueryVatRequest request, QueryContext context) {
    Report.VatChanged vat =
        Mirror.findVat(context.state(), request.getVat())
            .orElseThrow(() -> QueryRouter.notFound("vat " + Text.quote(request.getVat())));
    return QueryVatResponse.newBuilder().setVat(describe(context.state(), vat)).build();
  }

  private Vat describe(StateView state, Report.VatChanged vat) {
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
                    .setOwner(requireNonNullElse(name.owner(), authority.address(state)).toString())
                    .setAddress(VatName.addressOf(vat.name()).toString()));
    // Heights from before release 0.2.0 have none.
    Code code = Mirror.CODE.find(state, Mirror.id(vat.id())).orElse(null);
    if (code instanceof Code.JavaScript javaScript) {
      described.setBundleId(javaScript.bundle());
    } else if (code instanceof Code.Java java) {
      described.setJava(java.name());
    }
    Billing.payerOf(state, vat.id().toString())
        .ifPresent(payer -> described.setFunds(Billing.describe(state, payer)));
    return described.build();
  }

  private static QueryOutcomeResponse outcome(QueryOutcomeRequest request, QueryContext context) {
    String id =
        MessageContext.idOf(Text.parseHash(request.getTxHash()), request.getMsgIndex())
            + request.getDispatchedList().stream().map(place -> "." + place).collect(joining());
    Outcomes.Outcome outcome =
        Outcomes.BY_ACTION
            .find(context.state(), Bytes.of(id))
            .orElseThrow(() -> QueryRouter.notFound("outcome " + id));
    QueryOutcomeResponse.Builder response =
        QueryOutcomeResponse.newBuilder().setQueuedHeight(outcome.queuedHeight());
    Outcomes.Settlement settled = outcome.settlement();
    if (outcome.duty() instanceof Outcomes.Duty.Kept kept) {
      response.setKeptFunds(kept.coins());
    } else if (settled != null && outcome.duty() instanceof Outcomes.Duty.Escrowed funds) {
      response.setRefundedFunds(funds.coins());
    }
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
            .orElseThrow(() -> QueryRouter.notFound("bundle " + Text.quote(id)));
    return Bundle.newBuilder().setId(id).setInstalledHeight(height).build();
  }
}
