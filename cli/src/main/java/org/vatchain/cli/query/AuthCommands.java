package org.vatchain.cli.query;

import org.vatchain.proto.auth.Bech32PrefixRequest;
import org.vatchain.proto.auth.QueryAccountRequest;
import org.vatchain.proto.auth.QueryAccountsRequest;
import org.vatchain.proto.auth.QueryGrpc;
import org.vatchain.proto.auth.QueryModuleAccountByNameRequest;
import org.vatchain.proto.auth.QueryModuleAccountsRequest;
import org.vatchain.proto.auth.QueryParamsRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query auth}. */
@Command(
    name = "auth",
    description = "Accounts, with their keys.",
    footer = {
      "  vatd query auth account alice",
      "  vatd query auth accounts",
      "  vatd query auth module-account gov",
      "  vatd query auth module-accounts",
      "  vatd query auth bech32-prefix",
      "  vatd query auth params"
    })
final class AuthCommands {
  @Command(description = "One account.")
  void account(@Parameters(paramLabel = "ACCOUNT") String account, @Mixin QueryOptions options) {
    var request = QueryAccountRequest.newBuilder();
    options.ask(
        it -> it.print(QueryGrpc.getAccountMethod(), request.setAddress(it.address(account))));
  }

  @Command(description = "Every account.")
  void accounts(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getAccountsMethod(), QueryAccountsRequest.newBuilder()));
  }

  @Command(name = "module-account", description = "One module's account.")
  void moduleAccount(@Parameters(paramLabel = "NAME") String name, @Mixin QueryOptions options) {
    var request = QueryModuleAccountByNameRequest.newBuilder().setName(name);
    options.ask(it -> it.print(QueryGrpc.getModuleAccountByNameMethod(), request));
  }

  @Command(name = "module-accounts", description = "The modules' accounts.")
  void moduleAccounts(@Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(QueryGrpc.getModuleAccountsMethod(), QueryModuleAccountsRequest.newBuilder()));
  }

  @Command(name = "bech32-prefix", description = "What the chain's addresses begin with.")
  void bech32Prefix(@Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getBech32PrefixMethod(), Bech32PrefixRequest.newBuilder()));
  }

  @Command(description = "The limits on a transaction, and the gas of its checks.")
  void params(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getParamsMethod(), QueryParamsRequest.newBuilder()));
  }
}
