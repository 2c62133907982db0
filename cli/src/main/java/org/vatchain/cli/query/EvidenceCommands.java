package org.vatchain.cli.query;

import org.vatchain.cdp.Hash;
import org.vatchain.proto.evidence.QueryAllEvidenceRequest;
import org.vatchain.proto.evidence.QueryEvidenceRequest;
import org.vatchain.proto.evidence.QueryGrpc;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query evidence}. */
@Command(
    name = "evidence",
    description = "The double signs that have been punished.",
    footer = {"  vatd query evidence list", "  vatd query evidence evidence HASH"})
final class EvidenceCommands {
  @Command(description = "All of them.")
  void list(@Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getAllEvidenceMethod(), QueryAllEvidenceRequest.newBuilder()));
  }

  @Command(description = "One, by its hash.")
  void evidence(@Parameters(paramLabel = "HASH") Hash hash, @Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(
                QueryGrpc.getEvidenceMethod(),
                QueryEvidenceRequest.newBuilder().setHash(hash.hex())));
  }
}
