package org.vatchain.client.grpc;

import java.util.Optional;
import org.vatchain.proto.upgrade.Plan;
import org.vatchain.proto.upgrade.QueryAppliedPlanRequest;
import org.vatchain.proto.upgrade.QueryCurrentPlanRequest;
import org.vatchain.proto.upgrade.QueryCurrentPlanResponse;
import org.vatchain.proto.upgrade.QueryGrpc;
import org.vatchain.proto.upgrade.QueryModuleVersionsRequest;
import org.vatchain.proto.upgrade.QueryModuleVersionsResponse;

/** The {@code cosmos.upgrade.v1beta1.Query} service. */
public record UpgradeClient(NodeClient node) {
  public Optional<Plan> plan() {
    return Optional.of(
            node.ask(
                QueryGrpc.getCurrentPlanMethod(), QueryCurrentPlanRequest.getDefaultInstance()))
        .filter(QueryCurrentPlanResponse::hasPlan)
        .map(QueryCurrentPlanResponse::getPlan);
  }

  /** 0 if no plan of that name has been applied. */
  public long appliedHeight(String name) {
    return node.ask(
            QueryGrpc.getAppliedPlanMethod(),
            QueryAppliedPlanRequest.newBuilder().setName(name).build())
        .getHeight();
  }

  public QueryModuleVersionsResponse moduleVersions() {
    return node.ask(
        QueryGrpc.getModuleVersionsMethod(), QueryModuleVersionsRequest.getDefaultInstance());
  }
}
