package org.vatchain.cli.e2e;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example in examples/auction: its types, its tests, and its page in Chromium. */
class AuctionIT {
  static final Path AUCTION = Path.of("../examples/auction").toAbsolutePath();

  @TempDir static Path directory;
  private static Shell shell;

  @BeforeAll
  static void install() {
    shell = new Shell(directory);
    shell.export("VATD", Shell.VATD);
    shell.installPackages(AUCTION);
  }

  @AfterAll
  static void close() {
    shell.close();
  }

  @Test
  void itsTypesAndItsTestsPass() {
    shell.vatd("check", AUCTION).ok();
    shell.vatd("test", AUCTION).testsPassed();
  }

  @Test
  void aSaleOnTheDevChain() {
    shell.run("node", AUCTION.resolve("browser.js")).testsPassed();
  }
}
