package org.vatchain.modules.bank;

import java.math.BigInteger;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.bank.Metadata;
import org.vatchain.proto.bank.QueryAllBalancesRequest;
import org.vatchain.proto.bank.QueryAllBalancesResponse;
import org.vatchain.proto.bank.QueryBalanceRequest;
import org.vatchain.proto.bank.QueryBalanceResponse;
import org.vatchain.proto.bank.QueryBankParamsResponse;
import org.vatchain.proto.bank.QueryDenomMetadataRequest;
import org.vatchain.proto.bank.QueryDenomMetadataResponse;
import org.vatchain.proto.bank.QueryDenomsMetadataRequest;
import org.vatchain.proto.bank.QueryDenomsMetadataResponse;
import org.vatchain.proto.bank.QueryGrpc;
import org.vatchain.proto.bank.QuerySupplyOfResponse;
import org.vatchain.proto.bank.QueryTotalSupplyRequest;
import org.vatchain.proto.bank.QueryTotalSupplyResponse;
import org.vatchain.proto.base.Coin;

/** {@code cosmos.bank.v1beta1.Query}. */
final class BankQueries {
  private BankQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getBalanceMethod(),
        "/cosmos/bank/v1beta1/balances/{address}/by_denom",
        BankQueries::balance);
    routes.add(
        QueryGrpc.getSpendableBalanceByDenomMethod(),
        "/cosmos/bank/v1beta1/spendable_balances/{address}/by_denom",
        BankQueries::balance);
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

    routes.add(
        QueryGrpc.getParamsMethod(),
        "/cosmos/bank/v1beta1/params",
        (request, context) ->
            QueryBankParamsResponse.newBuilder().setParams(BankState.PARAMS).build());
    routes.add(
        QueryGrpc.getDenomsMetadataMethod(),
        "/cosmos/bank/v1beta1/denoms_metadata",
        BankQueries::allMetadata);
    routes.add(
        QueryGrpc.getDenomMetadataMethod(),
        "/cosmos/bank/v1beta1/denoms_metadata/{denom}",
        BankQueries::metadata);
    routes.add(
        QueryGrpc.getDenomMetadataByQueryStringMethod(),
        "/cosmos/bank/v1beta1/denoms_metadata_by_query_string",
        BankQueries::metadata);
  }

  private static QueryBalanceResponse balance(QueryBalanceRequest request, QueryContext context) {
    StoreMap<BigInteger> balances = Bank.balancesOf(Address.parse(request.getAddress()));
    return QueryBalanceResponse.newBuilder()
        .setBalance(coin(balances, context, request.getDenom()))
        .build();
  }

  private static QueryDenomsMetadataResponse allMetadata(
      QueryDenomsMetadataRequest request, QueryContext context) {
    Paged page = Paged.of(Bank.METADATA, context.state(), request.getPagination());
    return QueryDenomsMetadataResponse.newBuilder()
        .addAllMetadatas(page.map(denom -> Bank.METADATA.get(context.state(), denom)))
        .setPagination(page.response())
        .build();
  }

  private static QueryDenomMetadataResponse metadata(
      QueryDenomMetadataRequest request, QueryContext context) {
    String denom = Coins.checkDenom(request.getDenom());
    Metadata metadata =
        Bank.METADATA
            .find(context.state(), Bytes.of(denom))
            .orElseThrow(() -> QueryRouter.notFound("client metadata for denom " + denom));
    return QueryDenomMetadataResponse.newBuilder().setMetadata(metadata).build();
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
