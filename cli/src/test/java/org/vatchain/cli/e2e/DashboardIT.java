package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.node.cometbft.CometBinary;

/** Runs the tests in src/test/browser, which drive headless Chromium against a live validator. */
class DashboardIT {
  private static final Path BROWSER = Path.of("src/test/browser").toAbsolutePath();

  @Test
  void theDashboardWorksInChromium(@TempDir Path directory) {
    // Its first use builds it, which would outlast the browser's patience.
    CometBinary.pinned();
    try (Shell shell = new Shell(directory)) {
      shell
          .run(
              "npm",
              "ci",
              "--prefix",
              BROWSER,
              "--ignore-scripts",
              "--no-audit",
              "--prefer-offline")
          .ok();

      Shell.Result tests =
          shell.run("env", "VATD=" + Shell.VATD, "npm", "test", "--prefix", BROWSER);

      assertThat(tests.status()).as(tests.stdout() + tests.stderr()).isZero();
      assertThat(tests.stdout()).containsPattern("pass [1-9]");
    }
  }
}
