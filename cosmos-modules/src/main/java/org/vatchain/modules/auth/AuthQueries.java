package org.vatchain.modules.auth;

import com.google.protobuf.Any;
import java.util.Optional;
import java.util.Set;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.auth.Bech32PrefixResponse;
import org.vatchain.proto.auth.ModuleAccount;
import org.vatchain.proto.auth.Params;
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

  static void addTo(QueryRouter routes, Set<String> moduleAccounts) {
    routes.add(
        QueryGrpc.getAccountMethod(),
        "/cosmos/auth/v1beta1/accounts/{address}",
        (request, context) ->
            QueryAccountResponse.newBuilder()
                .setAccount(
                    Any.pack(account(context.state(), Address.parse(request.getAddress())), "/"))
                .build());
    routes.add(
        QueryGrpc.getAccountInfoMethod(),
        "/cosmos/auth/v1beta1/account_info/{address}",
        (request, context) ->
            QueryAccountInfoResponse.newBuilder()
                .setInfo(account(context.state(), Address.parse(request.getAddress())))
                .build());
    routes.add(
        QueryGrpc.getAccountsMethod(), "/cosmos/auth/v1beta1/accounts", AuthQueries::accounts);
    routes.add(
        QueryGrpc.getModuleAccountsMethod(),
        "/cosmos/auth/v1beta1/module_accounts",
        (request, context) ->
            QueryModuleAccountsResponse.newBuilder()
                .addAllAccounts(
                    moduleAccounts.stream()
                        .flatMap(name -> moduleAccount(context.state(), name).stream())
                        .toList())
                .build());
    routes.add(
        QueryGrpc.getModuleAccountByNameMethod(),
        "/cosmos/auth/v1beta1/module_accounts/{name}",
        (request, context) ->
            QueryAccountResponse.newBuilder()
                .setAccount(
                    Optional.of(request.getName())
                        .filter(moduleAccounts::contains)
                        .flatMap(name -> moduleAccount(context.state(), name))
                        .orElseThrow(
                            () -> QueryRouter.notFound("account " + Text.quote(request.getName()))))
                .build());
    routes.add(
        QueryGrpc.getParamsMethod(),
        "/cosmos/auth/v1beta1/params",
        (request, context) ->
            QueryParamsResponse.newBuilder()
                .setParams(
                    Params.newBuilder()
                        .setMaxMemoCharacters(FormCheck.MEMO_BYTES_MAX)
                        .setTxSigLimit(SignatureCheck.SIGNATURES_MAX)
                        .setTxSizeCostPerByte(FormCheck.GAS_PER_TX_BYTE)
                        .setSigVerifyCostSecp256K1(SignatureCheck.GAS_PER_SIGNATURE))
                .build());
    routes.add(
        QueryGrpc.getBech32PrefixMethod(),
        "/cosmos/auth/v1beta1/bech32",
        (request, context) ->
            Bech32PrefixResponse.newBuilder().setBech32Prefix(Address.PREFIX).build());
  }

  private static QueryAccountsResponse accounts(
      QueryAccountsRequest request, QueryContext context) {
    Paged page = Paged.of(Accounts.BY_ADDRESS, context.state(), request.getPagination());
    return QueryAccountsResponse.newBuilder()
        .addAllAccounts(page.map(id -> Any.pack(account(context.state(), new Address(id)), "/")))
        .setPagination(page.response())
        .build();
  }

  /** Like any account, it exists from when it first gets coins. */
  private static Optional<Any> moduleAccount(StateView state, String name) {
    Address address = Address.ofModule(name);
    return Accounts.BY_ADDRESS
        .find(state, address.bytes())
        .map(
            opened ->
                ModuleAccount.newBuilder().setBaseAccount(account(state, address)).setName(name))
        .map(account -> Any.pack(account.build(), "/"));
  }

  private static BaseAccount account(StateView state, Address address) {
    Account account =
        Accounts.BY_ADDRESS
            .find(state, address.bytes())
            .orElseThrow(() -> QueryRouter.notFound("account " + address));
    BaseAccount.Builder base =
        BaseAccount.newBuilder()
            .setAddress(address.toString())
            .setAccountNumber(account.number())
            .setSequence(account.sequence());
    Optional.ofNullable(account.key()).ifPresent(key -> base.setPubKey(key.toAny()));
    return base.build();
  }
}
