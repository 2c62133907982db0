package org.vatchain.node.cometbft;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Shipped;
import org.vatchain.cdp.text.Text;

/** A CometBFT executable that speaks this node's dialect of ABCI. */
public record CometBinary(Path executable) {
  /** Earlier releases let a minority of validators halt the chain (GHSA-xhmq-g59g-c4cv). */
  private static final String RELEASE = "v0.38.27";

  private static final GoProgram PINNED =
      new GoProgram(
          "cometbft",
          RELEASE + "-1",
          Shipped.text(CometBinary.class, "build-cometbft.sh"),
          "; or name a CometBFT with --cometbft or VATD_COMETBFT");

  /** {@code cometbft version} lags the release's tag, so v0.38.27 calls itself 0.38.26. */
  private static final Pattern CAN_BE_HALTED = Pattern.compile("v?0\\.38\\.(1?\\d|2[0-5])(\\D.*)?");

  private static final Pattern SPEAKS_ABCI_2 = Pattern.compile("v?0\\.(38|39|40)\\..*");

  /** The release that Vatchain is tested with, which is installed if it is not yet. */
  public static CometBinary pinned() {
    return new CometBinary(PINNED.installed());
  }

  /** An executable of the operator's: a path, or a name on the PATH. */
  public static CometBinary given(Path executable) {
    String version;
    try {
      Process process =
          new ProcessBuilder(executable.toString(), "version").redirectErrorStream(true).start();
      process.getOutputStream().close();
      version = new String(process.getInputStream().readNBytes(1000), UTF_8);
    } catch (IOException e) {
      throw new BadInput("cannot run " + executable + " as CometBFT: no such executable", e);
    }
    String firstLine = version.lines().findFirst().orElse("");
    if (!SPEAKS_ABCI_2.matcher(firstLine).matches()) {
      throw new BadInput(
          "%s is not CometBFT 0.38, 0.39 or 0.40: its version is \"%s\""
              .formatted(executable, Text.shorten(firstLine, 80)));
    }
    if (CAN_BE_HALTED.matcher(firstLine).matches()) {
      throw new BadInput(
          "%s is CometBFT %s, in which a minority of validators can halt a chain; use %s or later"
              .formatted(executable, firstLine, RELEASE));
    }
    return new CometBinary(
        executable.getParent() == null ? executable : executable.toAbsolutePath());
  }

  /** One of its commands, on a home, with all its output in one stream. */
  ProcessBuilder command(String name, Path home) {
    ProcessBuilder builder =
        new ProcessBuilder(executable.toString(), name, "--home", home.toString());
    // CometBFT would prefer this to --home.
    builder.environment().remove("CMTHOME");
    return builder.redirectErrorStream(true);
  }
}
