package org.vatchain.modules.auth;

import com.google.protobuf.Any;
import java.util.Optional;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.auth.Bech32PrefixResponse;
import org.vatchain.proto.auth.Params;
import org.vatchain.proto.auth.QueryAccountInfoResponse;
import org.vatchain.proto.auth.QueryAccountResponse;
import org.vatchain.proto.auth.QueryAccountsRequest;
import org.vatchain.proto.auth.QueryAccountsResponse;
import org.vatchain.proto.auth.QueryGrpc;
import org.vatchain.proto.auth.QueryParamsResponse;

/** {@code cosmos.auth.v1beta1.Query}. */
final class AuthQueries {
  private AuthQueries() {}

  static void addTo(QueryRouter routes) {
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
