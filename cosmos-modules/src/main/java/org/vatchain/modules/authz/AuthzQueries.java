package org.vatchain.modules.authz;

import com.google.common.collect.Lists;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.proto.authz.Grant;
import org.vatchain.proto.authz.GrantAuthorization;
import org.vatchain.proto.authz.QueryGranteeGrantsResponse;
import org.vatchain.proto.authz.QueryGranterGrantsResponse;
import org.vatchain.proto.authz.QueryGrantsRequest;
import org.vatchain.proto.authz.QueryGrantsResponse;
import org.vatchain.proto.authz.QueryGrpc;

/** {@code cosmos.authz.v1beta1.Query}. */
final class AuthzQueries {
  private AuthzQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(QueryGrpc.getGrantsMethod(), "/cosmos/authz/v1beta1/grants", AuthzQueries::between);
    routes.add(
        QueryGrpc.getGranterGrantsMethod(),
        "/cosmos/authz/v1beta1/grants/granter/{granter}",
        (request, context) -> {
          GrantTable.Listing<GrantAuthorization> found =
              Authorizations.TABLE.from(
                  context.state(), Address.parse(request.getGranter()), request.getPagination());
          return QueryGranterGrantsResponse.newBuilder()
              .addAllGrants(found.grants())
              .setPagination(found.page())
              .build();
        });
    routes.add(
        QueryGrpc.getGranteeGrantsMethod(),
        "/cosmos/authz/v1beta1/grants/grantee/{grantee}",
        (request, context) -> {
          GrantTable.Listing<GrantAuthorization> found =
              Authorizations.TABLE.to(
                  context.state(), Address.parse(request.getGrantee()), request.getPagination());
          return QueryGranteeGrantsResponse.newBuilder()
              .addAllGrants(found.grants())
              .setPagination(found.page())
              .build();
        });
  }

  static Grant withoutParties(GrantAuthorization whole) {
    Grant.Builder grant = Grant.newBuilder().setAuthorization(whole.getAuthorization());
    return (whole.hasExpiration() ? grant.setExpiration(whole.getExpiration()) : grant).build();
  }

  private static QueryGrantsResponse between(QueryGrantsRequest request, QueryContext context) {
    GrantTable.Key key =
        new GrantTable.Key(
            Address.parse(request.getGranter()),
            Address.parse(request.getGrantee()),
            request.getMsgTypeUrl());
    if (!key.subject().isEmpty()) {
      GrantAuthorization one =
          Authorizations.TABLE
              .find(context.state(), key)
              .orElseThrow(() -> Authorizations.notFound(key));
      return QueryGrantsResponse.newBuilder().addGrants(withoutParties(one)).build();
    }
    GrantTable.Listing<GrantAuthorization> found =
        Authorizations.TABLE.between(
            context.state(), key.granter(), key.grantee(), request.getPagination());
    return QueryGrantsResponse.newBuilder()
        .addAllGrants(Lists.transform(found.grants(), AuthzQueries::withoutParties))
        .setPagination(found.page())
        .build();
  }
}
