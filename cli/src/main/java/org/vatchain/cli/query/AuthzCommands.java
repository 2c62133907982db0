package org.vatchain.cli.query;

import org.vatchain.proto.authz.QueryGranteeGrantsRequest;
import org.vatchain.proto.authz.QueryGranterGrantsRequest;
import org.vatchain.proto.authz.QueryGrantsRequest;
import org.vatchain.proto.authz.QueryGrpc;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query authz}. */
@Command(
    name = "authz",
    description = "Who may act in whose name.",
    footer = {
      "  vatd query authz grants alice bob",
      "  vatd query authz grants-by-granter alice",
      "  vatd query authz grants-by-grantee bob"
    })
final class AuthzCommands {
  @Command(description = "The grants of one account to another.")
  void grants(
      @Parameters(paramLabel = "GRANTER") String granter,
      @Parameters(paramLabel = "GRANTEE") String grantee,
      @Parameters(
              paramLabel = "URL",
              arity = "0..1",
              defaultValue = "",
              description = "Of one type.")
          String url,
      @Mixin QueryOptions options) {
    var request = QueryGrantsRequest.newBuilder().setMsgTypeUrl(url);
    options.ask(
        it ->
            it.print(
                QueryGrpc.getGrantsMethod(),
                request.setGranter(it.address(granter)).setGrantee(it.address(grantee))));
  }

  @Command(name = "grants-by-granter", description = "All that an account has granted.")
  void byGranter(@Parameters(paramLabel = "GRANTER") String granter, @Mixin QueryOptions options) {
    var request = QueryGranterGrantsRequest.newBuilder();
    options.ask(
        it ->
            it.print(QueryGrpc.getGranterGrantsMethod(), request.setGranter(it.address(granter))));
  }

  @Command(name = "grants-by-grantee", description = "All that an account has been granted.")
  void byGrantee(@Parameters(paramLabel = "GRANTEE") String grantee, @Mixin QueryOptions options) {
    var request = QueryGranteeGrantsRequest.newBuilder();
    options.ask(
        it ->
            it.print(QueryGrpc.getGranteeGrantsMethod(), request.setGrantee(it.address(grantee))));
  }
}
