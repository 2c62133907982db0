package org.vatchain.modules.bank;

import java.math.BigInteger;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.bank.QueryAllBalancesRequest;
import org.vatchain.proto.bank.QueryAllBalancesResponse;
import org.vatchain.proto.bank.QueryBalanceResponse;
import org.vatchain.proto.bank.QueryBankParamsResponse;
import org.vatchain.proto.bank.QueryDenomsMetadataResponse;
import org.vatchain.proto.bank.QueryGrpc;
import org.vatchain.proto.bank.QuerySupplyOfResponse;
import org.vatchain.proto.bank.QueryTotalSupplyRequest;
import org.vatchain.proto.bank.QueryTotalSupplyResponse;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.base.PageResponse;

/** {@code cosmos.bank.v1beta1.Query}. */
final class BankQueries {
  private BankQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getBalanceMethod(),
        "/cosmos/bank/v1beta1/balances/{address}/by_denom",
        (request, context) ->
            QueryBalanceResponse.newBuilder()
                .setBalance(
                    coin(
                        Bank.balancesOf(Address.parse(request.getAddress())),
                        context,
                        request.getDenom()))
                .build());
    routes.add(
        QueryGrpc.getAllBalancesMethod(),
        "/cosmos/bank/v1beta1/balances/{address}",
        BankQueries::allBalances);
    routes.add(
        QueryGrpc.getSpendableBalancesMethod(),
        "/cosmos/bank/v1beta1/spendable_balances/{address}",
        BankQueries::allBalances);
    routes.add(
        QueryGrpc.getTotalSupplyMethod(), "/cosmos/bank/v1beta1/supply", BankQueries::totalSupply);
    routes.add(
        QueryGrpc.getSupplyOfMethod(),
        "/cosmos/bank/v1beta1/supply/by_denom",
        (request, context) ->
            QuerySupplyOfResponse.newBuilder()
                .setAmount(coin(Bank.SUPPLY, context, request.getDenom()))
                .build());
    // Every denomination can be sent, and none has metadata. Explorers ask as they start.
    routes.add(
        QueryGrpc.getParamsMethod(),
        "/cosmos/bank/v1beta1/params",
        (request, context) ->
            QueryBankParamsResponse.newBuilder()
                .setParams(QueryBankParamsResponse.Params.newBuilder().setDefaultSendEnabled(true))
                .build());
    routes.add(
        QueryGrpc.getDenomsMetadataMethod(),
        "/cosmos/bank/v1beta1/denoms_metadata",
        (request, context) ->
            QueryDenomsMetadataResponse.newBuilder()
                .setPagination(PageResponse.getDefaultInstance())
                .build());
  }

  private static QueryAllBalancesResponse allBalances(
      QueryAllBalancesRequest request, QueryContext context) {
    StoreMap<BigInteger> balances = Bank.balancesOf(Address.parse(request.getAddress()));
    Paged page = Paged.of(balances, context.state(), request.getPagination());
    return QueryAllBalancesResponse.newBuilder()
        .addAllBalances(page.map(denom -> coin(balances, context, denom.text())))
        .setPagination(page.response())
        .build();
  }

  private static QueryTotalSupplyResponse totalSupply(
      QueryTotalSupplyRequest request, QueryContext context) {
    Paged page = Paged.of(Bank.SUPPLY, context.state(), request.getPagination());
    return QueryTotalSupplyResponse.newBuilder()
        .addAllSupply(page.map(denom -> coin(Bank.SUPPLY, context, denom.text())))
        .setPagination(page.response())
        .build();
  }

  private static Coin coin(StoreMap<BigInteger> amounts, QueryContext context, String denom) {
    return Coins.coin(
        denom,
        amounts.find(context.state(), Bytes.of(Coins.checkDenom(denom))).orElse(BigInteger.ZERO));
  }
}
