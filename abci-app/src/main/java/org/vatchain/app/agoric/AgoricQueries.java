package org.vatchain.app.agoric;

import org.vatchain.app.swingset.Prices;
import org.vatchain.app.swingset.Uploads;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.proto.swingset.Params;
import org.vatchain.proto.swingset.PowerFlagFee;
import org.vatchain.proto.swingset.QueryGrpc;
import org.vatchain.proto.swingset.QueryParamsResponse;
import org.vatchain.proto.swingset.QueueSize;
import org.vatchain.proto.swingset.StringBeans;

/** {@code agoric.swingset.Query}. */
final class AgoricQueries {
  /** Clients take the price of a fee unit for that of one whole coin, which it is by default. */
  private static final long FEE_UNIT_ACTIONS = 1000;

  private static final long BEANS_PER_ACTION = 1_000_000_000;

  private AgoricQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getParamsMethod(),
        "/agoric/swingset/params",
        (request, context) ->
            QueryParamsResponse.newBuilder().setParams(params(Prices.of(context.state()))).build());
    routes.add(
        QueryGrpc.getChunkedArtifactStatusMethod(),
        "/agoric/swingset/chunked-artifact-status/{chunked_artifact_id}",
        (request, context) ->
            Uploads.status(context.state(), request.getChunkedArtifactId())
                .orElseThrow(
                    () -> QueryRouter.notFound("upload " + request.getChunkedArtifactId())));
  }

  private static Params params(Prices prices) {
    return Params.newBuilder()
        .addBeansPerUnit(beans("feeUnit", FEE_UNIT_ACTIONS * BEANS_PER_ACTION))
        .addBeansPerUnit(beans("inboundTx", 0))
        .addBeansPerUnit(beans("message", WalletAdmission.PRICE_ACTIONS * BEANS_PER_ACTION))
        .addBeansPerUnit(beans("messageByte", 0))
        .addBeansPerUnit(
            beans("smartWalletProvision", Wallets.PROVISION_ACTIONS * BEANS_PER_ACTION))
        .addBeansPerUnit(beans("storageByte", BEANS_PER_ACTION / Prices.BUNDLE_BYTES_PER_ACTION))
        .addAllFeeUnitPrice(prices.of(FEE_UNIT_ACTIONS).toProto())
        .addPowerFlagFees(
            PowerFlagFee.newBuilder()
                .setPowerFlag(Wallets.SMART_WALLET)
                .addAllFee(prices.of(Wallets.PROVISION_ACTIONS).toProto()))
        .addQueueMax(QueueSize.newBuilder().setKey("inbound").setSize(WalletAdmission.WAITING_MAX))
        .build();
  }

  private static StringBeans beans(String unit, long count) {
    return StringBeans.newBuilder().setKey(unit).setBeans(Long.toString(count)).build();
  }
}
