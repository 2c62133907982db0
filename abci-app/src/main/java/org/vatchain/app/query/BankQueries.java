package org.vatchain.app.query;

import java.math.BigInteger;
import org.vatchain.app.bank.Bank;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.proto.bank.QueryAllBalancesRequest;
import org.vatchain.app.proto.bank.QueryAllBalancesResponse;
import org.vatchain.app.proto.bank.QueryBalanceResponse;
import org.vatchain.app.proto.bank.QueryGrpc;
import org.vatchain.app.proto.bank.QuerySupplyOfResponse;
import org.vatchain.app.proto.bank.QueryTotalSupplyRequest;
import org.vatchain.app.proto.bank.QueryTotalSupplyResponse;
import org.vatchain.app.proto.base.Coin;
import org.vatchain.app.store.Table;
import org.vatchain.cdp.Bytes;

/** {@code cosmos.bank.v1beta1.Query}. */
final class BankQueries {
  private BankQueries() {}

  static void addTo(Routes routes) {
    routes.add(
        QueryGrpc.getBalanceMethod(),
        (request, context) ->
            QueryBalanceResponse.newBuilder()
                .setBalance(
                    coin(
                        Bank.balancesOf(Address.parse(request.getAddress())),
                        context,
                        request.getDenom()))
                .build());
    routes.add(QueryGrpc.getAllBalancesMethod(), BankQueries::allBalances);
    routes.add(QueryGrpc.getSpendableBalancesMethod(), BankQueries::allBalances);
    routes.add(QueryGrpc.getTotalSupplyMethod(), BankQueries::totalSupply);
    routes.add(
        QueryGrpc.getSupplyOfMethod(),
        (request, context) ->
            QuerySupplyOfResponse.newBuilder()
                .setAmount(coin(Bank.SUPPLY, context, request.getDenom()))
                .build());
  }

  private static QueryAllBalancesResponse allBalances(
      QueryAllBalancesRequest request, QueryContext context) {
    Table<BigInteger> balances = Bank.balancesOf(Address.parse(request.getAddress()));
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

  private static Coin coin(Table<BigInteger> amounts, QueryContext context, String denom) {
    return Coins.coin(
        denom,
        amounts.find(context.state(), Bytes.of(Coins.checkDenom(denom))).orElse(BigInteger.ZERO));
  }
}
