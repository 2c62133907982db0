package org.vatchain.cli;

import org.jspecify.annotations.Nullable;
import org.vatchain.cosmos.crypto.Address;
import picocli.CommandLine.Option;

/** The option of a command that shows or reads addresses, and asks no node. */
public final class PrefixOption {
  @Option(
      names = "--prefix",
      paramLabel = "P",
      description =
          "What addresses begin with (default: as in the home's genesis, or else agoric).")
  private @Nullable String given;

  public void adopt(HomeOption home) {
    if (given == null) {
      home.adoptPrefix();
    } else {
      Address.adoptPrefix(given);
    }
  }
}
