package org.vatchain.cli.query;

import org.vatchain.proto.feegrant.QueryAllowanceRequest;
import org.vatchain.proto.feegrant.QueryAllowancesByGranterRequest;
import org.vatchain.proto.feegrant.QueryAllowancesRequest;
import org.vatchain.proto.feegrant.QueryGrpc;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query feegrant}. */
@Command(
    name = "feegrant",
    description = "Who pays whose fees.",
    footer = {
      "  vatd query feegrant grant alice bob",
      "  vatd query feegrant grants-by-granter alice",
      "  vatd query feegrant grants-by-grantee bob"
    })
final class FeegrantCommands {
  @Command(description = "What is left of one account's allowance to another.")
  void grant(
      @Parameters(paramLabel = "GRANTER") String granter,
      @Parameters(paramLabel = "GRANTEE") String grantee,
      @Mixin QueryOptions options) {
    var request = QueryAllowanceRequest.newBuilder();
    options.ask(
        it ->
            it.print(
                QueryGrpc.getAllowanceMethod(),
                request.setGranter(it.address(granter)).setGrantee(it.address(grantee))));
  }

  @Command(name = "grants-by-granter", description = "The allowances that an account has given.")
  void byGranter(@Parameters(paramLabel = "GRANTER") String granter, @Mixin QueryOptions options) {
    var request = QueryAllowancesByGranterRequest.newBuilder();
    options.ask(
        it ->
            it.print(
                QueryGrpc.getAllowancesByGranterMethod(), request.setGranter(it.address(granter))));
  }

  @Command(name = "grants-by-grantee", description = "The allowances that an account has.")
  void byGrantee(@Parameters(paramLabel = "GRANTEE") String grantee, @Mixin QueryOptions options) {
    var request = QueryAllowancesRequest.newBuilder();
    options.ask(
        it -> it.print(QueryGrpc.getAllowancesMethod(), request.setGrantee(it.address(grantee))));
  }
}
