package org.vatchain.cli.node;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.node.cometbft.CometBinary;
import picocli.CommandLine.Option;

/** The {@code --cometbft} option. */
public final class CometOption {
  @Option(
      names = "--cometbft",
      paramLabel = "FILE",
      defaultValue = "${env:VATD_COMETBFT}",
      description = "The CometBFT to run (default: VATD_COMETBFT, or else the pinned release).")
  private @Nullable Path given;

  /** The operator's own, checked, if there is one. */
  public Optional<CometBinary> given() {
    return Optional.ofNullable(given).map(CometBinary::given);
  }

  public CometBinary binary() {
    return given().orElseGet(CometBinary::pinned);
  }
}
