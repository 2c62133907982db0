package org.vatchain.cli.e2e;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.node.cometbft.CometBinary;

/** Runs the tests in src/test/browser, which drive headless Chromium against a live validator. */
class DashboardIT {
  private static final Path BROWSER = Path.of("src/test/browser").toAbsolutePath();

  @Test
  void theDashboardWorksInChromium(@TempDir Path directory) {
    run(directory, "test");
  }

  static void run(Path directory, String script) {
    // Its first use builds it, which would outlast the browser's patience.
    CometBinary.pinned();
    try (Shell shell = new Shell(directory)) {
      shell.installPackages(BROWSER);
      shell
          .run("env", "VATD=" + Shell.VATD, "npm", "run", script, "--prefix", BROWSER)
          .testsPassed();
    }
  }
}
