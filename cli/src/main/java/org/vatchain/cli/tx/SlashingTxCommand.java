package org.vatchain.cli.tx;

import org.vatchain.modules.staking.Candidate;
import org.vatchain.proto.slashing.MsgUnjail;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code vatd tx slashing}. */
@Command(
    name = "slashing",
    description = "Leave jail.",
    footer = "  vatd tx slashing unjail --from node2")
final class SlashingTxCommand {
  @Command(description = "Have your validator bond again, once its time is served.")
  void unjail(@Mixin TxOptions options) {
    options.transact(
        tx ->
            tx.send(
                MsgUnjail.newBuilder()
                    .setValidatorAddr(tx.address().toString(Candidate.KIND))
                    .build()));
  }
}
