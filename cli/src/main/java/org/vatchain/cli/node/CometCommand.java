package org.vatchain.cli.node;

import org.vatchain.cdp.BadInput;
import org.vatchain.cli.HomeOption;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometHome;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code vatd comet}. */
@Command(
    name = "comet",
    description = "Show a node's CometBFT identity, or install CometBFT.",
    footer = {
      "  vatd comet show-node-id",
      "  vatd comet show-validator --home b",
      "  vatd comet install"
    })
public final class CometCommand {
  @Command(name = "show-node-id", description = "Print the ID by which peers know this node.")
  void showNodeId(@Mixin HomeOption home) {
    System.out.println(new CometHome(home.initialized()).nodeKey().nodeId());
  }

  @Command(name = "show-validator", description = "Print the public key that it signs blocks with.")
  void showValidator(@Mixin HomeOption home) {
    CometHome comet = new CometHome(home.initialized());
    if (comet.remoteSigner().isPresent()) {
      throw new BadInput(
          "this node's key is with its remote signer; while it runs, see validator_info at "
              + comet.rpcUrl()
              + "/status");
    }
    System.out.println(comet.validatorKey().base64());
  }

  @Command(description = "Install the pinned CometBFT if need be, and print its path. Needs Go.")
  void install() {
    System.out.println(CometBinary.pinned().executable());
  }
}
