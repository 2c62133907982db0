package org.vatchain.cli.query;

import org.vatchain.proto.mint.QueryAnnualProvisionsRequest;
import org.vatchain.proto.mint.QueryGrpc;
import org.vatchain.proto.mint.QueryInflationRequest;
import org.vatchain.proto.mint.QueryParamsRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code vatd query mint}. */
@Command(
    name = "mint",
    description = "How fast new coins are made.",
    footer = {
      "  vatd query mint inflation",
      "  vatd query mint annual-provisions",
      "  vatd query mint params"
    })
final class MintCommands {
  @Command(description = "The rate, for a year.")
  void inflation(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getInflationMethod(), QueryInflationRequest.newBuilder()));
  }

  @Command(name = "annual-provisions", description = "The coins that a year would bring.")
  void annualProvisions(@Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(
                QueryGrpc.getAnnualProvisionsMethod(), QueryAnnualProvisionsRequest.newBuilder()));
  }

  @Command(description = "Mint's parameters.")
  void params(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getParamsMethod(), QueryParamsRequest.newBuilder()));
  }
}
