package org.vatchain.cli.query;

import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.node.cometbft.CometKey;
import org.vatchain.proto.slashing.QueryGrpc;
import org.vatchain.proto.slashing.QueryParamsRequest;
import org.vatchain.proto.slashing.QuerySigningInfoRequest;
import org.vatchain.proto.slashing.QuerySigningInfosRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query slashing}. */
@Command(
    name = "slashing",
    description = "Missed blocks, and time in jail.",
    footer = {
      "  vatd query slashing signing-info \"$(vatd comet show-validator)\"",
      "  vatd query slashing signing-infos",
      "  vatd query slashing params"
    })
final class SlashingCommands {
  @Command(name = "signing-info", description = "How one consensus key has signed.")
  void signingInfo(
      @Parameters(paramLabel = "KEY", description = "The key, or its valcons address.") String key,
      @Mixin QueryOptions options) {
    options.ask(
        it -> {
          String address =
              key.startsWith(Address.prefix() + ConsensusKey.KIND)
                  ? key
                  : new ConsensusKey(CometKey.fromBase64(key).publicKey())
                      .address()
                      .toString(ConsensusKey.KIND);
          it.print(
              QueryGrpc.getSigningInfoMethod(),
              QuerySigningInfoRequest.newBuilder().setConsAddress(address));
        });
  }

  @Command(name = "signing-infos", description = "How all have signed.")
  void signingInfos(@Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getSigningInfosMethod(), QuerySigningInfosRequest.newBuilder()));
  }

  @Command(description = "Slashing's parameters.")
  void params(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getParamsMethod(), QueryParamsRequest.newBuilder()));
  }
}
