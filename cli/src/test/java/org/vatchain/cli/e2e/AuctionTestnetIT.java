package org.vatchain.cli.e2e;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sale of {@link AuctionIT} on real CometBFT, where the deadline must be waited for. */
class AuctionTestnetIT {
  @Test
  void aSaleOnATestnet(@TempDir Path directory) {
    Path home = directory.resolve("net");
    try (Shell shell = new Shell(directory)) {
      shell.export("VATD", Shell.VATD);
      shell.installPackages(AuctionIT.AUCTION);
      try {
        shell.vatd("testnet up --validators 1 --base-port", Shell.freePorts(), "--home", home).ok();
        shell.run("node", AuctionIT.AUCTION.resolve("browser.js"), home).testsPassed();
      } finally {
        shell.vatd("testnet down --home", home);
      }
    }
  }
}
