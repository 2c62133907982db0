package org.vatchain.app.query;

import com.google.protobuf.Any;
import java.util.Optional;
import org.vatchain.app.auth.Account;
import org.vatchain.app.auth.Accounts;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.proto.auth.BaseAccount;
import org.vatchain.app.proto.auth.Bech32PrefixResponse;
import org.vatchain.app.proto.auth.Params;
import org.vatchain.app.proto.auth.QueryAccountInfoResponse;
import org.vatchain.app.proto.auth.QueryAccountResponse;
import org.vatchain.app.proto.auth.QueryAccountsRequest;
import org.vatchain.app.proto.auth.QueryAccountsResponse;
import org.vatchain.app.proto.auth.QueryGrpc;
import org.vatchain.app.proto.auth.QueryParamsResponse;
import org.vatchain.app.store.StateView;
import org.vatchain.app.tx.Ante;

/** {@code cosmos.auth.v1beta1.Query}. */
final class AuthQueries {
  private AuthQueries() {}

  static void addTo(Routes routes) {
    routes.add(
        QueryGrpc.getAccountMethod(),
        (request, context) ->
            QueryAccountResponse.newBuilder()
                .setAccount(
                    Any.pack(account(context.state(), Address.parse(request.getAddress())), "/"))
                .build());
    routes.add(
        QueryGrpc.getAccountInfoMethod(),
        (request, context) ->
            QueryAccountInfoResponse.newBuilder()
                .setInfo(account(context.state(), Address.parse(request.getAddress())))
                .build());
    routes.add(QueryGrpc.getAccountsMethod(), AuthQueries::accounts);
    routes.add(
        QueryGrpc.getParamsMethod(),
        (request, context) ->
            QueryParamsResponse.newBuilder()
                .setParams(
                    Params.newBuilder()
                        .setMaxMemoCharacters(Ante.MEMO_BYTES_MAX)
                        .setTxSigLimit(Ante.SIGNATURES_MAX)
                        .setTxSizeCostPerByte(Ante.GAS_PER_TX_BYTE)
                        .setSigVerifyCostSecp256K1(Ante.GAS_PER_SIGNATURE))
                .build());
    routes.add(
        QueryGrpc.getBech32PrefixMethod(),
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
        Accounts.find(state, address).orElseThrow(() -> Queries.notFound("account " + address));
    BaseAccount.Builder base =
        BaseAccount.newBuilder()
            .setAddress(address.toString())
            .setAccountNumber(account.number())
            .setSequence(account.sequence());
    Optional.ofNullable(account.key()).ifPresent(key -> base.setPubKey(key.toAny()));
    return base.build();
  }
}
