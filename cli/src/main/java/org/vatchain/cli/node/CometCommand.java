package org.vatchain.cli.node;

import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cli.HomeOption;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.SignRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd comet}. */
@Command(
    name = "comet",
    description = "Show a node's CometBFT identity, guard its key, or install CometBFT.",
    footer = {
      "  vatd comet show-node-id",
      "  vatd comet show-validator --home b",
      "  vatd comet sign-after 5120",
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

  @Command(
      name = "sign-after",
      description = "Have a stopped node sign nothing up to a height. For a key that has moved.")
  void signAfter(
      @Parameters(
              paramLabel = "HEIGHT",
              description = "The latest at which the key may have signed.")
          long height,
      @Option(
              names = "--force",
              description = "Even if it has signed later ones, which it may then sign twice.")
          boolean force,
      @Mixin HomeOption home) {
    CometHome comet = new CometHome(home.initialized());
    if (height < 0) {
      throw new BadInput("a height is 0 or more, not " + height);
    } else if (comet.remoteSigner().isPresent()) {
      throw new BadInput("this node's remote signer keeps the record of what it has signed");
    }
    try (DirectoryLock ignored = DirectoryLock.acquire(comet.home().data())) {
      long signed = comet.lastSigned().map(SignRecord::height).orElse(0L);
      if (signed > height && !force) {
        throw new BadInput(
            "this key has signed at height %s; only --force lets it sign from %s again"
                .formatted(signed, height + 1));
      }
      comet.setLastSigned(SignRecord.after(height));
    }
  }

  @Command(description = "Install the pinned CometBFT if need be, and print its path. Needs Go.")
  void install() {
    System.out.println(CometBinary.pinned().executable());
  }
}
