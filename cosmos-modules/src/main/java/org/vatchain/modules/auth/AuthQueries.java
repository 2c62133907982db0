package org.vatchain.modules.auth;

import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.proto.auth.Bech32PrefixResponse;
import org.vatchain.proto.auth.QueryAccountInfoResponse;
import org.vatchain.proto.auth.QueryAccountResponse;
import org.vatchain.proto.auth.QueryAccountsRequest;
import org.vatchain.proto.auth.QueryAccountsResponse;
import org.vatchain.proto.auth.QueryGrpc;
import org.vatchain.proto.auth.QueryModuleAccountsResponse;
import org.vatchain.proto.auth.QueryParamsResponse;

/** {@code cosmos.auth.v1beta1.Query}. */
final class AuthQueries {
  private AuthQueries() {}

  static void addTo(QueryRouter routes, AccountForms forms) {
    routes.add(
        QueryGrpc.getAccountMethod(),
        "/cosmos/auth/v1beta1/accounts/{address}",
        (request, context) ->
            QueryAccountResponse.newBuilder()
                .setAccount(forms.packed(context.state(), Address.parse(request.getAddress())))
                .build());
    routes.add(
        QueryGrpc.getAccountInfoMethod(),
        "/cosmos/auth/v1beta1/account_info/{address}",
        (request, context) ->
            QueryAccountInfoResponse.newBuilder()
                .setInfo(AccountForms.base(context.state(), Address.parse(request.getAddress())))
                .build());
    routes.add(
        QueryGrpc.getAccountsMethod(),
        "/cosmos/auth/v1beta1/accounts",
        (request, context) -> accounts(request, context, forms));
    routes.add(
        QueryGrpc.getModuleAccountsMethod(),
        "/cosmos/auth/v1beta1/module_accounts",
        (request, context) ->
            QueryModuleAccountsResponse.newBuilder()
                .addAllAccounts(
                    forms.modules().stream()
                        .map(own -> AccountForms.packed(context.state(), own))
                        .toList())
                .build());
    routes.add(
        QueryGrpc.getModuleAccountByNameMethod(),
        "/cosmos/auth/v1beta1/module_accounts/{name}",
        (request, context) ->
            QueryAccountResponse.newBuilder()
                .setAccount(
                    forms.modules().stream()
                        .filter(own -> own.name().equals(request.getName()))
                        .findFirst()
                        .map(own -> AccountForms.packed(context.state(), own))
                        .orElseThrow(
                            () -> QueryRouter.notFound("account " + Text.quote(request.getName()))))
                .build());
    routes.add(
        QueryGrpc.getParamsMethod(),
        "/cosmos/auth/v1beta1/params",
        (request, context) ->
            QueryParamsResponse.newBuilder().setParams(AuthModule.PARAMS).build());
    routes.add(
        QueryGrpc.getBech32PrefixMethod(),
        "/cosmos/auth/v1beta1/bech32",
        (request, context) ->
            Bech32PrefixResponse.newBuilder()
                .setBech32Prefix(Naming.of(context.state()).prefix())
                .build());
  }

  private static QueryAccountsResponse accounts(
      QueryAccountsRequest request, QueryContext context, AccountForms forms) {
    Paged page = Paged.of(Accounts.BY_ADDRESS, context.state(), request.getPagination());
    return QueryAccountsResponse.newBuilder()
        .addAllAccounts(page.map(id -> forms.packed(context.state(), new Address(id))))
        .setPagination(page.response())
        .build();
  }
}
