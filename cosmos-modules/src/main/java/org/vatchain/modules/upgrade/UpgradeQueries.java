package org.vatchain.modules.upgrade;

import java.util.List;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.modules.authority.Authority;
import org.vatchain.proto.upgrade.QueryAppliedPlanResponse;
import org.vatchain.proto.upgrade.QueryAuthorityResponse;
import org.vatchain.proto.upgrade.QueryCurrentPlanResponse;
import org.vatchain.proto.upgrade.QueryGrpc;
import org.vatchain.proto.upgrade.QueryModuleVersionsResponse;

/** {@code cosmos.upgrade.v1beta1.Query}. */
final class UpgradeQueries {
  private static final String PATH = "/cosmos/upgrade/v1beta1/";

  private UpgradeQueries() {}

  static void addTo(QueryRouter routes, Authority authority, List<String> modules) {
    routes.add(
        QueryGrpc.getCurrentPlanMethod(),
        PATH + "current_plan",
        (request, context) -> {
          QueryCurrentPlanResponse.Builder response = QueryCurrentPlanResponse.newBuilder();
          Upgrades.plan(context.state()).ifPresent(plan -> response.setPlan(plan.toProto()));
          return response.build();
        });
    routes.add(
        QueryGrpc.getAppliedPlanMethod(),
        PATH + "applied_plan/{name}",
        (request, context) ->
            QueryAppliedPlanResponse.newBuilder()
                .setHeight(Upgrades.appliedHeight(context.state(), request.getName()))
                .build());
    routes.add(
        QueryGrpc.getModuleVersionsMethod(),
        PATH + "module_versions",
        (request, context) -> versions(modules, request.getModuleName(), context.state()));
    routes.add(
        QueryGrpc.getAuthorityMethod(),
        PATH + "authority",
        (request, context) ->
            QueryAuthorityResponse.newBuilder()
                .setAddress(authority.address(context.state()).toString())
                .build());
  }

  /** The modules migrate together, so each has the app version. */
  private static QueryModuleVersionsResponse versions(
      List<String> modules, String wanted, StateView state) {
    if (!wanted.isEmpty() && !modules.contains(wanted)) {
      throw QueryRouter.notFound("module " + Text.quote(wanted));
    }
    long version = ChainState.IDENTITY.get(state).appVersion();
    QueryModuleVersionsResponse.Builder response = QueryModuleVersionsResponse.newBuilder();
    modules.stream()
        .filter(name -> wanted.isEmpty() || name.equals(wanted))
        .sorted()
        .forEach(name -> response.addModuleVersionsBuilder().setName(name).setVersion(version));
    return response.build();
  }
}
