package org.vatchain.modules.feegrant;

import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.modules.authz.GrantTable;
import org.vatchain.proto.feegrant.Grant;
import org.vatchain.proto.feegrant.QueryAllowanceResponse;
import org.vatchain.proto.feegrant.QueryAllowancesByGranterResponse;
import org.vatchain.proto.feegrant.QueryAllowancesResponse;
import org.vatchain.proto.feegrant.QueryGrpc;

/** {@code cosmos.feegrant.v1beta1.Query}. */
final class FeegrantQueries {
  private FeegrantQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getAllowanceMethod(),
        "/cosmos/feegrant/v1beta1/allowance/{granter}/{grantee}",
        (request, context) -> {
          GrantTable.Key key =
              FeeAllowances.keyOf(
                  Address.parse(request.getGranter()), Address.parse(request.getGrantee()));
          Grant grant =
              FeeAllowances.TABLE
                  .find(context.state(), key)
                  .orElseThrow(() -> QueryRouter.notFound("fee-grant"));
          return QueryAllowanceResponse.newBuilder().setAllowance(grant).build();
        });
    routes.add(
        QueryGrpc.getAllowancesMethod(),
        "/cosmos/feegrant/v1beta1/allowances/{grantee}",
        (request, context) -> {
          GrantTable.Listing<Grant> found =
              FeeAllowances.TABLE.to(
                  context.state(), Address.parse(request.getGrantee()), request.getPagination());
          return QueryAllowancesResponse.newBuilder()
              .addAllAllowances(found.grants())
              .setPagination(found.page())
              .build();
        });
    routes.add(
        QueryGrpc.getAllowancesByGranterMethod(),
        "/cosmos/feegrant/v1beta1/issued/{granter}",
        (request, context) -> {
          GrantTable.Listing<Grant> found =
              FeeAllowances.TABLE.from(
                  context.state(), Address.parse(request.getGranter()), request.getPagination());
          return QueryAllowancesByGranterResponse.newBuilder()
              .addAllAllowances(found.grants())
              .setPagination(found.page())
              .build();
        });
  }
}
