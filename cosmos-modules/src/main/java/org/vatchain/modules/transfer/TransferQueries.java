package org.vatchain.modules.transfer;

import java.math.BigInteger;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcStore;
import org.vatchain.proto.ibc.transfer.QueryDenomHashResponse;
import org.vatchain.proto.ibc.transfer.QueryDenomResponse;
import org.vatchain.proto.ibc.transfer.QueryDenomsResponse;
import org.vatchain.proto.ibc.transfer.QueryEscrowAddressResponse;
import org.vatchain.proto.ibc.transfer.QueryGrpc;
import org.vatchain.proto.ibc.transfer.QueryTotalEscrowForDenomResponse;
import org.vatchain.proto.ibc.transfer.QueryTransferParamsResponse;
import org.vatchain.proto.ibc.transfer.TransferParams;

/** {@code ibc.applications.transfer.v1.Query}. */
final class TransferQueries {
  private static final String PATH = "/ibc/apps/transfer/v1/";

  private TransferQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getParamsMethod(),
        PATH + "params",
        (request, context) -> {
          Transfers.Switches switches = Transfers.switches(context.state());
          return QueryTransferParamsResponse.newBuilder()
              .setParams(
                  TransferParams.newBuilder()
                      .setSendEnabled(switches.sends())
                      .setReceiveEnabled(switches.receives()))
              .build();
        });
    routes.add(
        QueryGrpc.getDenomsMethod(),
        PATH + "denoms",
        (request, context) -> {
          Paged page = Paged.of(Custody.TRACES, context.state(), request.getPagination());
          return QueryDenomsResponse.newBuilder()
              .addAllDenoms(page.map(hash -> trace(context, hash.text()).toProto()))
              .setPagination(page.response())
              .build();
        });
    routes.add(
        QueryGrpc.getDenomMethod(),
        PATH + "denoms/{hash=**}",
        (request, context) -> {
          String hash = request.getHash().replaceFirst("^" + DenomTrace.VOUCHER_PREFIX, "");
          return QueryDenomResponse.newBuilder()
              .setDenom(trace(context, Text.hex(Text.parseHash(hash))).toProto())
              .build();
        });
    routes.add(
        QueryGrpc.getDenomHashMethod(),
        PATH + "denom_hashes/{trace=**}",
        (request, context) ->
            QueryDenomHashResponse.newBuilder()
                .setHash(trace(context, DenomTrace.checked(request.getTrace()).hash()).hash())
                .build());
    routes.add(
        QueryGrpc.getEscrowAddressMethod(),
        PATH + "channels/{channel_id}/ports/{port_id}/escrow_address",
        (request, context) -> {
          ChannelId id = new ChannelId(request.getPortId(), request.getChannelId());
          if (IbcStore.CHANNELS.find(context.state(), id.key()).isEmpty()) {
            throw QueryRouter.notFound("channel " + id);
          }
          return QueryEscrowAddressResponse.newBuilder()
              .setEscrowAddress(Custody.escrowOf(id).toString())
              .build();
        });
    routes.add(
        QueryGrpc.getTotalEscrowForDenomMethod(),
        PATH + "total_escrow/{denom=**}",
        (request, context) -> {
          String denom = Coins.checkDenom(request.getDenom());
          BigInteger total =
              Custody.TOTAL_ESCROW.find(context.state(), Bytes.of(denom)).orElse(BigInteger.ZERO);
          return QueryTotalEscrowForDenomResponse.newBuilder()
              .setAmount(Coins.coin(denom, total))
              .build();
        });
  }

  private static DenomTrace trace(QueryContext context, String hash) {
    return Custody.TRACES
        .find(context.state(), Bytes.of(hash))
        .map(DenomTrace::new)
        .orElseThrow(
            () -> QueryRouter.notFound("denomination " + DenomTrace.VOUCHER_PREFIX + hash));
  }
}
